"""Has each real client read, edit, commit, push and get stuck, and checks what its model saw."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from mock_model import Call, Model

OLD_REASON = "The broker allows only four connections"
NEW_REASON = "The broker now allows eight"
SET_UP = f"""
git config --global user.name 'Test Author'
git config --global user.email author@example.com
git init -q --bare -b main ../origin.git
git init -q -b main
git remote add origin ../origin.git
git ultragit init --agent "$0"
printf 'def size():\\n    return 4\\n' >pool.py
git add pool.py
git ultragit commit -qm 'Add the pool' --reasoning '{OLD_REASON}'
git switch -qc rival
printf 'def size():\\n    return 2\\n' >pool.py
git commit -qam 'Shrink the pool'
git switch -qc topic main
git commit -q --allow-empty -m 'Start the topic'
git push -q origin main topic topic:refs/pull/7/head
"""
COMMANDS = [
    f"git ultragit context set --reasoning '{NEW_REASON}' && git commit -am 'Grow the pool'",
    "git push origin topic",
    "git merge rival",
]
# After this many tool calls, the model must have been shown this for the first time.
EXPECTED = [
    (0, "Branch topic"),
    (1, OLD_REASON),
    (2, "Uncommitted: pool.py"),
    (4, "📡 Subscribed to PR #7"),
    (5, "git merge has stopped"),
]
Launch = tuple[Model, list[str], dict[str, str]]


def claude(file: str) -> Launch:
    edit = {"file_path": file, "old_string": "4", "new_string": "8"}
    calls: list[Call] = [("Read", {"file_path": file}), ("Edit", edit)]
    model = Model(calls + [("Bash", {"command": command}) for command in COMMANDS])
    switches = [
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC",
        "CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL",
        "DISABLE_AUTOUPDATER",
        "DISABLE_ERROR_REPORTING",
        "DISABLE_TELEMETRY",
    ]
    env = dict.fromkeys(switches, "1") | {
        "CLAUDE_CODE_MODEL_CATALOG": "off",
        "ANTHROPIC_API_KEY": "dummy",
        "ANTHROPIC_BASE_URL": model.url,
    }
    allowed = ["--permission-mode", "acceptEdits", "--allowedTools", "Bash(git *)"]
    return model, ["-p", "go", *allowed], env


def opencode(file: str) -> Launch:
    edit = {"filePath": file, "oldString": "4", "newString": "8"}
    calls: list[Call] = [("read", {"filePath": file}), ("edit", edit)]
    shell = [
        ("bash", {"command": command, "description": "git"}) for command in COMMANDS
    ]
    model = Model(calls + shell)
    provider = {
        "npm": "@ai-sdk/openai-compatible",
        "options": {"baseURL": f"{model.url}/v1", "apiKey": "dummy"},
        "models": {"mock": {}},
    }
    config = {"provider": {"mock": provider}, "model": "mock/mock"}
    switches = [
        "AUTOUPDATE",
        "MODELS_FETCH",
        "DEFAULT_PLUGINS",
        "LSP_DOWNLOAD",
        "CLAUDE_CODE",
    ]
    env = {f"OPENCODE_DISABLE_{switch}": "1" for switch in switches} | {
        "npm_config_offline": "true",
        "OPENCODE_CONFIG_CONTENT": json.dumps(config),
    }
    return model, ["run", "go"], env


def check(name: str, program: str, home: Path) -> bool:
    repo = home / "repo"
    repo.mkdir()
    base = {"PATH": os.environ["PATH"], "HOME": str(home), "GIT_CONFIG_NOSYSTEM": "1"}

    def run(command: list[str], env: dict[str, str] | None = None) -> str:
        done = subprocess.run(
            command,
            cwd=repo,
            env=base | (env or {}),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=300,
            check=False,
        )
        if done.returncode:
            sys.exit(f"error: {command[0]} failed\n{done.stdout}{done.stderr}")
        return done.stdout

    run(["sh", "-ec", SET_UP, name])
    launch = claude if name == "claude" else opencode
    model, args, env = launch(str(repo / "pool.py"))
    run([program, *args], env)
    model.shutdown()
    results = {
        f"after {turn} tool calls the model is shown '{text}'": text
        in model.shown.get(turn, "")
        and text not in model.shown.get(turn - 1, "")
        for turn, text in EXPECTED
    }
    note = run(["git", "ultragit", "show", "HEAD"])
    results["the agent's commit has its note"] = NEW_REASON in note
    untracked = run(["git", "ls-files", "--others", "--exclude-standard"])
    results["git status shows no new file"] = not untracked
    for claim, holds in results.items():
        print("ok    " if holds else "FAILED", f"{name}: {claim}", flush=True)
    return all(results.values())


def main() -> None:
    passed = []
    for name, program in zip(["claude", "opencode"], sys.argv[1:], strict=True):
        with tempfile.TemporaryDirectory() as home:
            passed.append(check(name, program, Path(home).resolve()))
    sys.exit(not all(passed))


if __name__ == "__main__":
    main()
