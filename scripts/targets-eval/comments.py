"""Finds the "keep in sync with" and "must match" comments of a project.

    comments.py tuning|held-out CLONE...

It lists one half of them for labelling, in the order of a hash of their places, so nobody chooses
which comments are measured. docs/targets.md describes the method.
"""

import hashlib
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

PHRASE = "in (sync|step) with|must (match|agree with)"
COMMENT = re.compile(r"^\s*(?://+!?|#+|/\*+|\*(?!/))\s?(.*?)\s*(?:\*/)?$")
SENTENCE_END = re.compile(r"(?<!e\.g\.)(?<!i\.e\.)(?<=[.!?])\s+")
SKIPPED_FILES = re.compile(
    r"\.(md|adoc|txt|rst|po|json|jsonl|patch|diff|snap)$|(^|/)(vendor|typeshed)/"
)
# One project would otherwise supply most of the comments.
MAX_PER_PROJECT = 22


@dataclass(frozen=True)
class Comment:
    project: str
    commit: str
    path: str
    line: int
    sentence: str

    def order(self) -> str:
        return hashlib.sha1(
            f"{self.project}:{self.path}:{self.line}".encode()
        ).hexdigest()


def git(clone: Path, *arguments: str) -> str:
    done = subprocess.run(
        ["git", "-C", clone, *arguments], check=True, stdout=subprocess.PIPE
    )
    return done.stdout.decode(errors="replace")


def sentence_at(clone: Path, commit: str, path: str, line: int) -> str | None:
    """The sentence that holds the phrase on this line, if the line is a comment."""
    matches = [
        COMMENT.match(text)
        for text in git(clone, "show", f"{commit}:{path}").split("\n")
    ]
    texts = [match[1] if match else "" for match in matches]
    phrase = re.search(PHRASE, texts[line - 1], re.IGNORECASE)
    if not phrase:
        return None
    first, last = line - 1, line
    while first > 0 and texts[first - 1]:
        first -= 1
    while last < len(texts) and texts[last]:
        last += 1
    before = " ".join([*texts[first : line - 1], texts[line - 1][: phrase.start()]])
    after = " ".join([texts[line - 1][phrase.start() :], *texts[line:last]])
    return " ".join(
        (SENTENCE_END.split(before)[-1] + SENTENCE_END.split(after)[0]).split()
    )


def comments(clone: Path) -> list[Comment]:
    """The project's comments in the order of their hashes. A repeated sentence counts once."""
    commit = git(clone, "rev-parse", "HEAD").strip()
    found: dict[str, Comment] = {}
    for hit in git(clone, "grep", "-zniIE", PHRASE, commit).split("\n")[:-1]:
        path, line, _ = hit.removeprefix(f"{commit}:").split("\0", 2)
        if not SKIPPED_FILES.search(path):
            sentence = sentence_at(clone, commit, path, int(line))
            if sentence:
                found.setdefault(
                    sentence, Comment(clone.name, commit, path, int(line), sentence)
                )
    return sorted(found.values(), key=Comment.order)


def main() -> None:
    half, *clones = sys.argv[1:]
    start = ["held-out", "tuning"].index(half)
    listed = [
        it
        for clone in clones
        for it in comments(Path(clone))[start::2][:MAX_PER_PROJECT]
    ]
    for it in sorted(listed, key=Comment.order):
        print(f"{it.project}\t{it.commit[:12]}\t{it.path}\t{it.line}\t{it.sentence}")


if __name__ == "__main__":
    main()
