"""Has each real client read, edit, delegate, commit and compact, and checks what its model saw."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from clients import CLIENTS, Client, Setting
from mock_model import Model, Step

REASONS = {
    "pool": "The broker allows only four connections",
    "cache": "A fifth entry no longer fits in memory",
    "queue": "The printer jams after four jobs",
}
NEW_REASON = "The broker now allows eight"
OPENING = "A good reason says"
QUESTION = "has no reason"
SET_UP = """
git config --global user.name 'Test Author'
git config --global user.email author@example.com
git init -q --bare -b main ../origin.git
git init -q -b main
git remote add origin ../origin.git
git ultragit init --agent "$0"
while [ $# -gt 0 ]; do
    printf 'def size():\\n    return 4\\n' >"$1.py"
    git add "$1.py"
    git ultragit commit -qm "Add the $1" --reasoning "$2"
    shift 2
done
printf 'def size():\\n    return 4\\n' >plain.py
echo 'Some services' >README
git add plain.py README
git commit -qm 'Add the rest'
git switch -qc rival
printf 'def size():\\n    return 2\\n' >cache.py
git commit -qam 'Shrink the cache'
git switch -qc topic main
git commit -q --allow-empty -m 'Start the topic'
git push -q origin main topic topic:refs/pull/7/head
git ultragit annotate --drain
"""
# Codex works in a linked worktree, where it reads the hooks of the main checkout.
LINK = """
git switch -q main
git worktree add -q ../linked topic
cd ../linked
git ultragit init --agent codex
"""
# The user's own edit is uncommitted when the prompt arrives.
EARLIER_WORK = "echo 'and their limits' >>README"


def script(model: Model, client: Client, top: Path) -> None:
    def read(name: str) -> tuple[str, dict[str, object]]:
        return client.read(str(top / f"{name}.py"))

    def edit(name: str) -> tuple[str, dict[str, object]]:
        return client.edit(str(top / f"{name}.py"))

    pool, cache, queue = REASONS.values()
    shell = client.shell
    commit = "git commit -m 'Grow the sizes' plain.py cache.py"
    explained = f"git ultragit context set --reasoning '{NEW_REASON}' && git commit -am 'Grow the pool'"
    steps = [
        Step(
            "a file with nothing recorded brings no text",
            read("plain"),
            never_hears="recorded reasons",
        ),
        Step("a read brings the reason", read("pool"), pool),
        Step("a second read does not", read("pool"), never_hears=pool),
        Step(
            "an edit beside earlier work brings its command",
            edit("plain"),
            "before the latest prompt",
        ),
        Step("an edit with no read brings the reason", edit("cache"), cache),
        Step("", client.delegate),
        Step(
            "what the subagent heard still reaches the main agent",
            read("queue"),
            queue,
            waits_for_subagent=True,
        ),
        Step("a bare commit is asked about", shell(commit), QUESTION),
        Step(
            "it is not asked about twice",
            shell("git commit --amend --no-edit"),
            never_hears=QUESTION,
        ),
        Step("", read("pool")),
    ]
    if client.signals_compaction:
        steps += [
            Step("", shell("git status"), fills_context=True),
            Step("", shell("git branch")),
            Step(
                "after a compaction a read brings the reason again", read("pool"), pool
            ),
        ]
    model.main.steps = steps + [
        Step("", edit("pool")),
        Step(
            "a commit with a reason is not asked about",
            shell(explained),
            never_hears=QUESTION,
        ),
        Step(
            "a push subscribes", shell("git push origin topic"), "Subscribed to PR #7"
        ),
        Step(
            "a stuck merge brings the way out, once",
            shell("git merge rival"),
            "git merge has stopped",
        ),
    ]
    model.subagent.steps = [
        Step("a subagent hears what the main agent has heard", read("pool"), pool),
        Step("a subagent hears a new reason", read("queue"), queue),
        Step("", client.finish),
    ]


def check(name: str, packages: Path, home: Path) -> bool:
    top = home / "repo"
    top.mkdir()
    base = {"PATH": os.environ["PATH"], "HOME": str(home), "GIT_CONFIG_NOSYSTEM": "1"}

    def run(command: list[str], env: dict[str, str] | None = None) -> str:
        done = subprocess.run(
            command,
            cwd=top,
            env=base | (env or {}),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=600,
            check=False,
        )
        if done.returncode:
            print(f"error: {command[0]} failed\n{done.stdout}{done.stderr}", flush=True)
            raise subprocess.CalledProcessError(done.returncode, command[0])
        return done.stdout

    # Copilot also loads Claude Code's settings, and must still hear each thing once.
    wired = {"copilot": "copilot,claude", "codex": ""}.get(name, name)
    run(
        [
            "sh",
            "-ec",
            SET_UP,
            wired,
            *(word for pair in REASONS.items() for word in pair),
        ]
    )
    if name == "codex":
        run(["sh", "-ec", LINK])
        top = home / "linked"
    run(["sh", "-ec", EARLIER_WORK])
    model = Model()
    client = CLIENTS[name](Setting(packages, home, model.url))
    script(model, client, top)
    run(client.command, client.env)
    model.shutdown()
    first = "".join(model.main.shown[:1])
    note = run(["git", "ultragit", "show", "HEAD"])
    untracked = run(["git", "ls-files", "--others", "--exclude-standard"])
    results = {
        "the session opens with the guidance, once": first.count(OPENING) == 1,
        **model.main.results(),
        **model.subagent.results(),
        "the agent's commit has its note": NEW_REASON in note,
        "git status shows no new file": not untracked,
    }
    # Gemini CLI turns hook files off, and only a later git has hooks in its config.
    major, minor = run(["git", "--version"]).split()[2].split(".")[:2]
    if name != "gemini" or (int(major), int(minor)) >= (2, 54):
        noted = run(["git", "notes", "--ref=ultragit", "list"])
        bare = run(["git", "rev-parse", "HEAD~"]).strip()
        results["a plain git commit runs our hooks"] = bare in noted
    for claim, holds in results.items():
        print("ok    " if holds else "FAILED", f"{name}: {claim}", flush=True)
    return all(results.values())


def main() -> None:
    packages, *names = sys.argv[1:]
    passed = []
    for name in names or CLIENTS:
        with tempfile.TemporaryDirectory() as home:
            try:
                passed.append(check(name, Path(packages), Path(home).resolve()))
            except subprocess.SubprocessError as error:
                print("FAILED", f"{name}: {error}", flush=True)
                passed.append(False)
    sys.exit(not all(passed))


if __name__ == "__main__":
    main()
