"""Replays real history against recorded assumptions, and counts each build's findings.

Usage: replay.py REPOSITORIES BIN_FOLDER...

REPOSITORIES holds clones named as the .txt files here. Each file gives a range of commits and
25 sentences. In a scratch clone, each sentence is recorded on top of the range's first commit,
with a function that relies on it. The range's first-parent commits are then made again on top of
those, and each is checked alone. labels.txt says which findings matter.
"""

import json
import sys
import tempfile
from pathlib import Path

import isolated_git

HERE = Path(__file__).parent
PROJECTS = ["ripgrep", "flask"]
RELYING = "zz_relying"

# The project, the sentence's number from 1, and the first digits of the original commit.
Finding = tuple[str, int, str]


class Clone(isolated_git.Clone):
    def commit(self, original: str, relying: list[str], parent: str) -> str:
        """Commits the original's files, and a folder with these entries, on top of parent."""
        folder = self.git("mktree", stdin="\n".join(relying))
        entries = f"{self.git('ls-tree', original)}\n040000 tree {folder}\t{RELYING}"
        tree = self.git("mktree", stdin=entries)
        return self.git("commit-tree", "-p", parent, "-m", "Replay", tree)


def replay(project: str, source: Path, programs: Path) -> set[Finding]:
    _, commits, *sentences = (HERE / f"{project}.txt").read_text().splitlines()
    first, last = commits.removeprefix("commits ").split("..")
    findings = set()
    with tempfile.TemporaryDirectory() as folder:
        clone = Clone(programs, source, Path(folder), "--no-checkout")
        tip = first
        relying: list[str] = []
        for number, sentence in enumerate(sentences, 1):
            code = f"def relying_{number}():\n    return {number}\n"
            blob = clone.git("hash-object", "-w", "--stdin", stdin=code)
            relying.append(f"100644 blob {blob}\tcase_{number}.py")
            tip = clone.commit(first, relying, tip)
            clone.git("update-ref", "HEAD", tip)
            clone.git(
                "ultragit", "annotate", "--commit", tip, "--dependencies", sentence
            )
        listed = clone.git(
            "rev-list", "--first-parent", "--reverse", f"{first}..{last}"
        )
        for original in listed.split():
            tip = clone.commit(original, relying, tip)
            report = json.loads(
                clone.git("ultragit", "read", "--changes", tip, "--json")
            )
            for finding in report["dependents"]:
                findings.add(
                    (project, sentences.index(finding["nature"]) + 1, original[:8])
                )
    return findings


def labelled() -> set[Finding]:
    lines = (HERE / "labels.txt").read_text().splitlines()
    rows = [line.split() for line in lines if line and not line.startswith("#")]
    return {(row[0], int(row[1]), row[2]) for row in rows}


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    repositories, *builds = (Path(argument).resolve() for argument in sys.argv[1:])
    for programs in builds:
        print(programs)
        for project in PROJECTS:
            found = replay(project, repositories / project, programs)
            matter = {label for label in labelled() if label[0] == project}
            caught = f"{len(found & matter)} of the {len(matter)} that matter"
            print(f"{project}: {len(found)} findings, with {caught}")
            for finding in sorted(found | matter):
                outcome = "noise" if finding not in matter else "caught"
                print(
                    " ", *finding, outcome if finding in found else "MISSED", flush=True
                )


if __name__ == "__main__":
    main()
