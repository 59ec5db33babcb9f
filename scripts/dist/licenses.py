"""Prints the licences of the crates that the programs link. It reads `cargo metadata` from stdin.

Most of those licences ask that their text goes with every copy of a program.
"""

import json
import re
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

LICENSE_FILE = re.compile(r"(un)?licen[cs]e|copying|copyright|notice", re.IGNORECASE)


def linked_packages(metadata: dict[str, Any]) -> list[dict[str, Any]]:
    """Returns all that the project depends on, but for what only tests and build scripts use."""
    nodes = {node["id"]: node for node in metadata["resolve"]["nodes"]}
    found: set[str] = set()
    waiting = [metadata["resolve"]["root"]]
    while waiting:
        for dependency in nodes[waiting.pop()]["deps"]:
            is_linked = any(use["kind"] is None for use in dependency["dep_kinds"])
            if is_linked and dependency["pkg"] not in found:
                found.add(dependency["pkg"])
                waiting.append(dependency["pkg"])
    return [package for package in metadata["packages"] if package["id"] in found]


def license_texts(package: dict[str, Any]) -> set[str]:
    """Looks in every folder, since a bundled C library brings a licence of its own."""
    files = Path(package["manifest_path"]).parent.rglob("*")
    return {
        file.read_text(encoding="utf-8", errors="replace").strip()
        for file in files
        if LICENSE_FILE.match(file.name) and file.is_file()
    }


def main() -> None:
    crates_by_text: defaultdict[str, list[str]] = defaultdict(list)
    lines = ["Ultragit's programs are built from these crates.", ""]
    for package in linked_packages(json.load(sys.stdin)):
        crate = f"{package['name']} {package['version']}"
        lines.append(f"{crate}: {package['license'] or 'see its text below'}")
        for text in sorted(license_texts(package)):
            crates_by_text[text].append(crate)
    for text, crates in crates_by_text.items():
        lines += ["", "=" * 80, ", ".join(crates), "", text]
    sys.stdout.buffer.write("\n".join([*lines, ""]).encode())


if __name__ == "__main__":
    main()
