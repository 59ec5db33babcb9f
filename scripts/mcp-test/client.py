"""Has the official SDK call every tool, in each version of the protocol.

The server is started as `init --mcp` registered it. Both streams are copied to files on the
way, and every reply is then validated against that version's published schema.

Usage: client.py SCHEMAS
"""

import asyncio
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from jsonschema import Draft202012Validator
from mcp import Client, MCPError, StdioServerParameters
from mcp.types import TextContent

# Each version, with the SDK's mode that leads to it.
VERSIONS = {"2026-07-28": "auto", "2025-11-25": "legacy"}
RESULTS = {
    "initialize": "InitializeResult",
    "server/discover": "DiscoverResult",
    "tools/list": "ListToolsResult",
    "tools/call": "CallToolResult",
}


def require(holds: bool, what: object) -> None:
    if not holds:
        raise AssertionError(what)


class Project:
    def __init__(self, home: Path) -> None:
        self.top = home / "project"
        self.top.mkdir()
        self.env = {
            "PATH": os.environ["PATH"],
            "HOME": str(home),
            "GIT_CONFIG_NOSYSTEM": "1",
        }
        self.git("init", "-b", "main")
        self.git("config", "user.name", "Test Author")
        self.git("config", "user.email", "author@example.com")
        self.git("ultragit", "init", "--agent", "claude", "--mcp")
        self.write("tls.py", "MAX_SESSIONS = 4\n")
        self.git("commit", "-m", "Cache sessions", "-m", "A handshake is slow.")

    def git(self, *args: str) -> None:
        command = ["git", *args]
        subprocess.run(
            command, cwd=self.top, env=self.env, check=True, stdout=subprocess.DEVNULL
        )

    def write(self, name: str, text: str) -> None:
        (self.top / name).write_text(text)
        self.git("add", name)

    def server(self) -> StdioServerParameters:
        settings = json.loads((self.top / ".mcp.json").read_text())
        entry = settings["mcpServers"]["ultragit"]
        script = 'tee "$HOME/requests" | "$@" | tee "$HOME/replies"'
        args = ["-c", script, "sh", entry["command"], *entry["args"]]
        return StdioServerParameters(
            command="sh", args=args, cwd=self.top, env=self.env
        )


async def use_every_tool(client: Client, project: Project) -> None:
    async def call(tool: str, expected: str, **arguments: Any) -> None:
        result = await client.call_tool(tool, arguments)
        text = "".join(it.text for it in result.content if isinstance(it, TextContent))
        require(expected in text, text)
        require(result.is_error == expected.startswith("error:"), text)

    async def refused(tool: str, expected: str, **arguments: Any) -> None:
        try:
            await client.call_tool(tool, arguments)
        except MCPError as error:
            require(expected in str(error), error)
        else:
            require(False, f"expected an error with {expected!r}")

    tools = (await client.list_tools()).tools
    require([it.name for it in tools] == ["read", "search", "check", "record"], tools)
    for tool in tools:
        Draft202012Validator.check_schema(tool.input_schema)

    await refused("delete", "no tool")
    await refused("record", "limit of 1 MiB", reasoning="x" * (2 << 20))
    await call("read", "error: ../requests is outside", path="../requests")
    await call("read", "A handshake is slow", name="MAX_SESSIONS")

    project.write("pool.py", "def acquire():\n    return connect(slots=4)\n")
    assumes = ["Assumes MAX_SESSIONS is 4"]
    await call("record", "watches tls.py:1", reasoning="Storms", dependencies=assumes)
    project.git("commit", "-m", "Pool connections")
    await call("read", "Storms", path="pool.py", lines="1-2")
    await call("search", "Pool connections", query="storm")
    await call("record", "Added to the note", commit="HEAD", task="PROJ-442")
    await call("record", "Added reason", path="tls.py", reasoning="Four slots")
    project.write("tls.py", "MAX_SESSIONS = 8\n")
    await call("check", "4 → 8")


def validate_replies(home: Path, schema: Path) -> int:
    definitions = json.loads(schema.read_text())["$defs"]

    def validate(value: Any, name: str) -> None:
        reference = {"$defs": definitions, "$ref": f"#/$defs/{name}"}
        Draft202012Validator(reference).validate(value)

    requests, replies = (
        [json.loads(line) for line in (home / name).read_bytes().splitlines()]
        for name in ("requests", "replies")
    )
    methods = {it["id"]: it["method"] for it in requests if "id" in it}
    require([it["id"] for it in replies] == list(methods), "one reply to each request")
    for reply in replies:
        if "error" in reply:
            validate(reply, "JSONRPCErrorResponse")
        else:
            validate(reply, "JSONRPCResultResponse")
            validate(reply["result"], RESULTS[methods[reply["id"]]])
    return len(replies)


async def main(schemas: Path) -> None:
    for version, mode in VERSIONS.items():
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            home = Path(folder)
            project = Project(home)
            client = Client(project.server(), mode=mode, read_timeout_seconds=120)
            async with client:
                require(client.protocol_version == version, client.protocol_version)
                await use_every_tool(client, project)
            count = validate_replies(home, schemas / version / "schema.json")
            print(f"{version}: every tool works, and {count} replies fit the schema")


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1])))
