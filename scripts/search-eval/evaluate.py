"""Measures how often `git ultragit search` puts the right commit in the top three.

    evaluate.py BIN RIPGREP_CLONE FLASK_CLONE

It asks each question in a throwaway clone, with a cleared environment, and asks `git log --grep`
too. It fails if either set of questions is below the required share. docs/search.md describes
the method.
"""

import hashlib
import json
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

import isolated_git

REVISIONS = {"ripgrep": "3fce3b5b", "flask": "2ac89889"}
# Ranking was tuned on the first set, and never on the second.
SETS = ["questions.tsv", "held-out.tsv"]
TOP = 3
REQUIRED_SHARE = 0.9
# The rule by which the commits were drawn.
SEED = 14
SAMPLED_COMMITS = 25
MIN_BODY_WORDS = 30
# Shorter words mostly phrase the question, and nobody would grep for them.
MIN_GREP_LETTERS = 5


class Clone(isolated_git.Clone):
    def __init__(self, programs: str, source: str, revision: str, folder: Path) -> None:
        super().__init__(programs, source, folder, "--bare")
        self.git("update-ref", "--no-deref", "HEAD", revision)

    def sample(self, number: int) -> list[str]:
        """The commits that a set's questions must be about, in order."""
        log = self.git("log", "-z", "--no-merges", "--format=%H%n%an%n%b")
        commits = [entry.split("\n", 2) for entry in log.split("\0") if entry]
        explained = [
            commit
            for commit, author, body in commits
            if len(body.split()) >= MIN_BODY_WORDS
            and not re.search(r"\[bot]|dependabot", author)
        ]
        explained.sort(
            key=lambda commit: hashlib.sha256(f"{SEED} {commit}".encode()).digest()
        )
        return explained[number * SAMPLED_COMMITS :][:SAMPLED_COMMITS]

    def search(self, question: str) -> list[str]:
        hits = json.loads(
            self.git("ultragit", "search", question, "--json", "-n", str(TOP))
        )
        return [hit["commit"] for hit in hits]

    def grep(self, words: list[str]) -> list[str]:
        patterns = [f"--grep={word}" for word in words]
        return self.git(
            "log", "--format=%H", "-i", "-F", "--all-match", *patterns
        ).split()


def answers(clone: Clone, question: str) -> dict[str, list[str]]:
    """What each way of asking lists first."""
    words = re.findall(rf"\w{{{MIN_GREP_LETTERS},}}", question)
    found = clone.search(question)
    for_each_word = [commits for word in words if (commits := clone.grep([word]))]
    return {
        "search, top three": found,
        "search, first": found[:1],
        "git log --grep, all words, top three": clone.grep(words)[:TOP],
        "git log --grep, rarest word, top three": min(
            for_each_word, key=len, default=[]
        )[:TOP],
    }


def evaluate(programs: str, sources: list[str], file: str) -> bool:
    print(f"== {file}")
    lines = Path(__file__).with_name(file).read_text().splitlines()
    rows = [line.split("\t") for line in lines if not line.startswith("#")]
    total: Counter[str] = Counter()
    for (project, revision), source in zip(REVISIONS.items(), sources, strict=True):
        questions = [
            (commit, question) for name, commit, question in rows if name == project
        ]
        right: Counter[str] = Counter()
        with tempfile.TemporaryDirectory() as folder:
            clone = Clone(programs, source, revision, Path(folder))
            for commit, (named, question) in zip(
                clone.sample(SETS.index(file)), questions, strict=True
            ):
                if not commit.startswith(named):
                    sys.exit(f"{named} is not the commit that the rule draws, {commit}")
                listed = answers(clone, question)
                right.update(
                    {way: int(commit in commits) for way, commits in listed.items()}
                )
                if commit not in listed["search, top three"]:
                    print(f"missed {named}: {question}")
        report(f"{project} at {revision}", right, len(questions))
        total.update(right)
    report("both", total, len(rows))
    return total["search, top three"] >= REQUIRED_SHARE * len(rows)


def report(title: str, right: Counter[str], questions: int) -> None:
    print(title)
    for way, count in right.items():
        print(f"  {way}: {count} of {questions}, {count / questions:.0%}")


def main() -> int:
    if len(sys.argv) != 2 + len(REVISIONS) or not all(sys.argv):
        sys.exit("usage: make search-eval RIPGREP=CLONE FLASK=CLONE")
    programs, *sources = sys.argv[1:]
    passed = [evaluate(programs, sources, file) for file in SETS]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
