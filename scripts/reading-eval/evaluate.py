"""Measures how much of a real project's history `git ultragit read` hands back.

    evaluate.py BIN lines CLONE...     explanations shown for sampled lines
    evaluate.py BIN trailers CLONE...  Constraint and Rejected lines read
    evaluate.py BIN records CLONE[@REV]...  CommitLore's active records delivered

The expected answers come from plain git, never from Ultragit. Each run works in a throwaway
clone, with a cleared environment. docs/reading.md describes the methods.
"""

import json
import random
import re
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import isolated_git

TOKENS = 800
SAMPLED_LINES = 200
MIN_PROSE_CHARS = 80
# A text counts as shown when this many of its first letters and digits are, in one piece.
MATCHED_CHARS = 60
SOURCE_FILE = re.compile(r"\.(rs|py|js|ts|go|c|h|java|rb)$")
TRAILER = re.compile(r"^\s*[\w-]+: ")
STATEMENT = re.compile(r"^(?:Limit|Ruled-out|Warn): *(.+)$", re.MULTILINE)


class Clone(isolated_git.Clone):
    def __init__(self, programs: str, source: str, folder: Path) -> None:
        path, _, revision = source.partition("@")
        super().__init__(programs, path, folder)
        self.git("checkout", "--quiet", "--detach", revision or "HEAD")
        self.name = f"{Path(path).name} at {self.git('rev-parse', '--short=8', 'HEAD')}"

    def read(self, *arguments: str) -> str:
        return self.git("ultragit", "read", "--max-tokens", str(TOKENS), *arguments)

    def messages(self) -> dict[str, str]:
        fields = self.git("log", "--format=%H%x00%B%x00").split("\0")
        return {commit.strip(): text for commit, text in zip(fields[::2], fields[1::2])}

    def files(self) -> list[str]:
        return self.git("ls-files", "-z").split("\0")[:-1]

    def is_text(self, path: str) -> bool:
        file = self.top / path
        return file.is_file() and b"\0" not in file.read_bytes()[:8000]


def letters(text: str) -> str:
    return "".join(char for char in text.replace("\\n", " ").lower() if char.isalnum())


def is_shown(text: str, output: str) -> bool:
    return letters(text)[:MATCHED_CHARS] in letters(output)


def prose(message: str) -> list[str]:
    """The body's paragraphs, without trailers, headings and indented blocks."""
    body = message.replace("\\n", "\n").partition("\n")[2]
    paragraphs = []
    for paragraph in re.split(r"\n\s*\n", body):
        lines = paragraph.splitlines()
        kept = [
            it
            for it in lines
            if not TRAILER.match(it) and not it.startswith(("    ", "#"))
        ]
        if letters("".join(kept)):
            paragraphs.append(" ".join(kept))
    return paragraphs


def percent(part: int, whole: int) -> str:
    return f"{part} of {whole} ({100 * part / max(whole, 1):.1f}%)"


def lines(clone: Clone) -> str:
    """Draws lines evenly from all source files, and keeps those whose blamed commit has prose."""
    messages = clone.messages()
    population = [
        (path, number)
        for path in clone.files()
        if SOURCE_FILE.search(path) and clone.is_text(path)
        for number, line in enumerate((clone.top / path).read_bytes().split(b"\n"), 1)
        if line.strip()
    ]
    random.Random(1).shuffle(population)
    sampled = opened = whole = 0
    for path, number in population:
        commit = clone.git(
            "blame", "--porcelain", f"-L{number},+1", "--", path
        ).split()[0]
        paragraphs = prose(messages[commit])
        if sum(map(len, paragraphs)) < MIN_PROSE_CHARS:
            continue
        output = clone.read(path, "-L", f"{number},{number}")
        sampled += 1
        if commit[:8] in output and is_shown(paragraphs[0], output):
            opened += 1
            whole += all(letters(it) in letters(output) for it in paragraphs)
        else:
            print(f"  missed {path}:{number} {commit[:8]}", file=sys.stderr)
        if sampled == SAMPLED_LINES:
            break
    return f"explanation shown for {percent(opened, sampled)}; all of it for {whole}"


def trailers(clone: Clone) -> str:
    """Finds the keys anywhere in the raw text, and looks for each value under its key."""
    listed = json.loads(clone.git("ultragit", "log", "--json"))
    bodies = {it["commit"]: it.get("message") or "" for it in listed}
    by_git = clone.git("log", "--format=%(trailers:key=Constraint,key=Rejected,unfold)")
    total = found = 0
    for commit, message in clone.messages().items():
        text = message.replace("\\n", "\n")
        read = [letters(line) for line in bodies.get(commit, "").splitlines()]
        for line in re.findall(r"\b(?:Constraint|Rejected):.*", text):
            total += 1
            found += any(it.startswith(letters(line)) for it in read)
    gits = sum(1 for line in by_git.splitlines() if line)
    return f"read {percent(found, total)}; git's own parser {percent(gits, total)}"


def records(clone: Clone) -> str:
    """A record belongs to each file that its commit changed, under any of the file's names."""
    messages = clone.messages()
    today = clone.git("log", "-1", "--format=%cs").strip()
    retired = set(
        re.findall(r"^Supersedes: (\S+)$", "\n".join(messages.values()), re.MULTILINE)
    )
    blocks: dict[str, list[tuple[str, list[str]]]] = defaultdict(list)
    for commit, message in messages.items():
        for block in message.split("\n\n"):
            for name in re.findall(r"^Record-Id: (\S+)$", block, re.MULTILINE):
                expiry = re.search(r"^Expires: (\d{4}-\d\d-\d\d)$", block, re.MULTILINE)
                if expiry and expiry[1] < today:
                    retired.add(name)
                blocks[commit].append(
                    (name, STATEMENT.findall(block) or prose(message)[:1])
                )

    paths = [path for path in clone.files() if clone.is_text(path)]
    attributes = clone.git(
        "check-attr", "-z", "linguist-generated", "--", *paths
    ).split("\0")
    active = delivered = whole = stale = 0
    for path, is_generated in zip(attributes[::3], attributes[2::3]):
        if is_generated in ("set", "true"):
            continue
        commits = clone.git("log", "--follow", "--format=%H", "--", path).split()
        own = {
            name: (it, texts) for it in reversed(commits) for name, texts in blocks[it]
        }
        output = clone.read(path) if own else ""
        for name, (commit, texts) in own.items():
            is_there = commit[:8] in output and any(
                is_shown(it, output) for it in texts
            )
            if name in retired:
                stale += is_there
                continue
            active += 1
            delivered += is_there
            whole += is_there and any(letters(it) in letters(output) for it in texts)
    return (
        f"delivered {percent(delivered, active)}; with a whole statement"
        f" {percent(whole, active)}; retired ones shown: {stale}"
    )


def main() -> None:
    measures: dict[str, Callable[[Clone], str]] = {
        "lines": lines,
        "trailers": trailers,
        "records": records,
    }
    if len(sys.argv) < 4 or sys.argv[2] not in measures:
        sys.exit(__doc__)
    for source in sys.argv[3:]:
        with tempfile.TemporaryDirectory() as folder:
            clone = Clone(sys.argv[1], source, Path(folder))
            print(f"{clone.name}: {measures[sys.argv[2]](clone)}", flush=True)


if __name__ == "__main__":
    main()
