"""How each real client is started against the mock model, and what its tools are called."""

import json
import platform
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from mock_model import MAIN_TASK, SUBTASK
from wire_formats import Call

IS_INTEL = platform.machine() == "x86_64"
PLATFORM = "linux-x64" if IS_INTEL else "linux-arm64"


@dataclass
class Setting:
    packages: Path
    home: Path
    url: str


@dataclass
class Client:
    command: list[str]
    env: dict[str, str]
    read: Callable[[str], Call]
    # Replaces the line `return 4` of a file with `return 8`.
    edit: Callable[[str], Call]
    shell: Callable[[str], Call]
    delegate: Call
    # The call with which a subagent must end, if there is one.
    finish: Call | None = None
    signals_compaction: bool = True


def claude(at: Setting) -> Client:
    switches = [
        "CLAUDE_CODE_DISABLE_BACKGROUND_TASKS",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC",
        "CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL",
        "DISABLE_AUTOUPDATER",
        "DISABLE_ERROR_REPORTING",
        "DISABLE_TELEMETRY",
    ]
    program = at.packages / f"@anthropic-ai/claude-code-{PLATFORM}/claude"
    allowed = ["--permission-mode", "acceptEdits", "--allowedTools", "Bash(git *)"]
    return Client(
        command=[str(program), "-p", MAIN_TASK, *allowed],
        env=dict.fromkeys(switches, "1")
        | {
            "CLAUDE_CODE_MODEL_CATALOG": "off",
            "ANTHROPIC_API_KEY": "dummy",
            "ANTHROPIC_BASE_URL": at.url,
        },
        read=lambda file: ("Read", {"file_path": file}),
        edit=lambda file: (
            "Edit",
            {"file_path": file, "old_string": "return 4", "new_string": "return 8"},
        ),
        shell=lambda command: ("Bash", {"command": command}),
        delegate=(
            "Agent",
            {
                "description": "Look",
                "prompt": SUBTASK,
                "subagent_type": "general-purpose",
            },
        ),
    )


def opencode(at: Setting) -> Client:
    provider = {
        "npm": "@ai-sdk/openai-compatible",
        "options": {"baseURL": f"{at.url}/v1", "apiKey": "dummy"},
        "models": {"mock": {"limit": {"context": 200_000, "output": 8000}}},
    }
    config = {"provider": {"mock": provider}, "model": "mock/mock"}
    switches = [
        "AUTOUPDATE",
        "MODELS_FETCH",
        "DEFAULT_PLUGINS",
        "LSP_DOWNLOAD",
        "CLAUDE_CODE",
    ]
    program = at.packages / f"opencode-{PLATFORM}/bin/opencode"
    return Client(
        command=[str(program), "run", MAIN_TASK],
        env={f"OPENCODE_DISABLE_{switch}": "1" for switch in switches}
        | {"npm_config_offline": "true", "OPENCODE_CONFIG_CONTENT": json.dumps(config)},
        read=lambda file: ("read", {"filePath": file}),
        edit=lambda file: (
            "edit",
            {"filePath": file, "oldString": "return 4", "newString": "return 8"},
        ),
        shell=lambda command: ("bash", {"command": command, "description": "git"}),
        delegate=(
            "task",
            {"description": "Look", "prompt": SUBTASK, "subagent_type": "general"},
        ),
    )


def codex(at: Setting) -> Client:
    (at.home / ".codex").mkdir()
    (at.home / ".codex/config.toml").write_text(f"""
model = "mock"
model_provider = "mock"
model_context_window = 200000
sandbox_mode = "danger-full-access"
allow_login_shell = false
check_for_update_on_startup = false
analytics.enabled = false
features.plugins = false
features.shell_snapshot = false
model_providers.mock = {{ name = "mock", base_url = "{at.url}/v1" }}
projects."{at.home}/repo".trust_level = "trusted"
""")
    program = next(at.packages.glob(f"@openai/codex-{PLATFORM}/vendor/*/bin/codex"))

    def shell(command: str) -> Call:
        return "exec_command", {"cmd": command, "yield_time_ms": 30_000}

    def edit(file: str) -> Call:
        patch = f"*** Update File: {file}\n@@\n-    return 4\n+    return 8"
        return shell(
            f"apply_patch <<'EOF'\n*** Begin Patch\n{patch}\n*** End Patch\nEOF"
        )

    return Client(
        # The flag stands for the approval that a user gives to the hooks in Codex.
        command=[str(program), "exec", "--dangerously-bypass-hook-trust", MAIN_TASK],
        env={},
        read=lambda file: shell(f"cat {file}"),
        edit=edit,
        shell=shell,
        delegate=("multi_agent_v1.spawn_agent", {"message": SUBTASK}),
    )


def gemini(at: Setting) -> Client:
    settings = {
        "security": {"auth": {"selectedType": "gemini-api-key"}},
        "privacy": {"usageStatisticsEnabled": False},
        "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
        "tools": {"useRipgrep": False},
    }
    (at.home / ".gemini").mkdir()
    (at.home / ".gemini/settings.json").write_text(json.dumps(settings))
    program = at.packages / "@google/gemini-cli/bundle/gemini.js"
    change = {
        "instruction": "Raise it",
        "old_string": "return 4",
        "new_string": "return 8",
    }
    return Client(
        command=[
            "node",
            str(program),
            "--yolo",
            "-m",
            "gemini-2.5-pro",
            "-p",
            MAIN_TASK,
        ],
        env={
            "GEMINI_API_KEY": "dummy",
            "GOOGLE_GEMINI_BASE_URL": at.url,
            "GEMINI_CLI_TRUST_WORKSPACE": "true",
            "GEMINI_CLI_NO_RELAUNCH": "true",
        },
        read=lambda file: ("read_file", {"file_path": file}),
        edit=lambda file: ("replace", {"file_path": file, **change}),
        shell=lambda command: ("run_shell_command", {"command": command}),
        delegate=("invoke_agent", {"agent_name": "generalist", "prompt": SUBTASK}),
        finish=("complete_task", {"result": {"response": "Done."}}),
        signals_compaction=False,
    )


def copilot(at: Setting) -> Client:
    program = at.packages / f"@github/copilot-{PLATFORM}/copilot"
    task = {
        "name": "look",
        "description": "Look",
        "prompt": SUBTASK,
        "agent_type": "general-purpose",
        "mode": "sync",
    }
    return Client(
        command=[str(program), "-p", MAIN_TASK],
        env={
            "COPILOT_OFFLINE": "true",
            "COPILOT_ALLOW_ALL": "true",
            "COPILOT_MODEL": "mock",
            "COPILOT_PROVIDER_BASE_URL": f"{at.url}/v1",
            "COPILOT_PROVIDER_MAX_PROMPT_TOKENS": "200000",
        },
        read=lambda file: ("view", {"path": file}),
        edit=lambda file: (
            "edit",
            {"path": file, "old_str": "return 4", "new_str": "return 8"},
        ),
        shell=lambda command: ("bash", {"command": command, "description": "git"}),
        delegate=("task", task),
    )


CLIENTS = {each.__name__: each for each in [claude, opencode, codex, gemini, copilot]}
