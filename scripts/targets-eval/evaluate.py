"""Measures how often a real "keep in sync with" comment resolves to the right target.

    evaluate.py BIN LABELS CLONE...

LABELS gives each comment's place and targets. The sentence is read from the project's clone, and
recorded with `annotate` on a commit that adds the comment's file. Each project is copied first, and
the environment is cleared. docs/targets.md describes the method.
"""

import json
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

from comments import sentence_at
from isolated_git import Clone

MIN_RIGHT = 0.80
MAX_WRONG = 0.05


class Copy(Clone):
    def targets(self, commit: str, path: str, sentence: str) -> set[str]:
        self.git("read-tree", commit)
        self.git("update-index", "--index-info", stdin=f"0 {'0' * 40}\t{path}\n")
        parent = self.git(
            "commit-tree", "-m", "Before", self.git("write-tree", "--missing-ok")
        )
        adding = self.git(
            "commit-tree", "-m", sentence, "-p", parent, f"{commit}^{{tree}}"
        )
        words = ["--local", "--json", "--dependencies", sentence]
        note = json.loads(self.git("ultragit", "annotate", "--commit", adding, *words))
        return {
            f"{it['file']}:{it['anchor']}" if it["anchor"] else it["file"]
            for region in note["regions"]
            for it in region.get("semantic_dependencies", [])
        }


def is_labelled(target: str, label: str) -> bool:
    """A name may be spelled with more or fewer of its containers. `|` separates equal choices."""
    file, _, name = target.partition(":")
    for choice in label.lstrip("?").split("|"):
        other_file, _, other_name = choice.partition(":")
        pairs = zip(
            re.split(r"::|\.", name)[::-1], re.split(r"::|\.", other_name)[::-1]
        )
        if file == other_file and all(a == b for a, b in pairs):
            return True
    return False


def verdict(targets: set[str], labels: list[str]) -> str:
    """A label that starts with `?` is something else that the sentence names, and is optional."""
    if any(not any(is_labelled(it, label) for label in labels) for it in targets):
        return "wrong"
    needed = [label for label in labels if not label.startswith("?")]
    is_whole = all(any(is_labelled(it, label) for it in targets) for label in needed)
    return "right" if is_whole else "missed"


def main() -> None:
    programs, labels_file, *clones = map(Path, sys.argv[1:])
    lines = labels_file.read_text().splitlines()
    rows = [line.split("\t") for line in lines if not line.startswith("#")]
    by_name = {clone.name: clone for clone in clones}
    if missing := {row[0] for row in rows} - by_name.keys():
        sys.exit(f"REPOS must name a clone of each of: {' '.join(sorted(missing))}")
    counts: Counter[str] = Counter()
    for project in sorted({row[0] for row in rows}):
        with tempfile.TemporaryDirectory() as folder:
            copy = Copy(programs, by_name[project], Path(folder), "--bare")
            for _, commit, path, line, *labels in (
                row for row in rows if row[0] == project
            ):
                sentence = sentence_at(by_name[project], commit, path, int(line))
                if sentence is None:
                    sys.exit(f"{project} has no such comment at {path}:{line}")
                targets = copy.targets(commit, path, sentence)
                outcome = verdict(targets, labels)
                counts[outcome] += 1
                if outcome != "right":
                    print(f"{outcome}: {project} {path}:{line}\n  {sentence}")
                    print(
                        f"  watches {sorted(targets)}\n  labelled {labels}", flush=True
                    )
    right, wrong, missed = counts["right"], counts["wrong"], counts["missed"]
    print(f"{len(rows)} comments: {right} right, {wrong} wrong, {missed} missed")
    sys.exit(right < MIN_RIGHT * len(rows) or wrong > MAX_WRONG * len(rows))


if __name__ == "__main__":
    main()
