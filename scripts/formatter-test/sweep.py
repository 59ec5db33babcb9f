"""Checks that a formatter's sweep over a real project raises no finding.

    sweep.py BIN CACHE RUSTFMT [FORMATTER...]

For each formatter it commits a project, records an assumption on every definition, reformats
every file and runs `git ultragit check`. It fails on any finding. It also fails when an assumption
watches nothing, when the formatter changed little, or when a real edit made afterwards raises
nothing, because then the silence would prove nothing. run.sh fills CACHE.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

FINDINGS_EXIT_CODE = 3
# One commit's reason stays well below the limit on the length of an argument.
ASSUMPTIONS_PER_COMMIT = 1000
MIN_REFORMATTED_SHARE = 0.75


@dataclass
class Sweep:
    name: str
    # A folder and the pattern of its files.
    sources: list[tuple[Path, str]]
    command: list[str]
    prepare: Callable[[str], str] = lambda text: text


def untidy_go(text: str) -> str:
    """Gofmt has no settings, so the sources are first written as it would not write them."""
    for pattern, replacement in [
        (r"^\t+", ""),
        (r" := ", ":="),
        (r"^if ([^;{\n]*) \{$", r"if (\1) {"),
        (r"\b0x", "0X"),
        (r"^(return .*[a-z)])$", r"\1;"),
    ]:
        text = re.sub(pattern, replacement, text, flags=re.MULTILINE)
    return text


def sweeps(cache: Path, rustfmt: str) -> list[Sweep]:
    modules = cache / "npm/node_modules"
    crates = ["globset", "grep-printer", "grep-searcher", "ignore"]
    packages = ["encoding/json", "text/template", "time"]
    return [
        Sweep(
            "ruff",
            [(cache / "flask/flask", "**/*.py")],
            [
                str(cache / "python/bin/ruff"),
                *["format", "--quiet", "--isolated", "--no-cache", "--line-length=50"],
                "--config=format.quote-style='single'",
                "--config=format.indent-style='tab'",
            ],
        ),
        Sweep(
            "prettier",
            [
                (modules / "rxjs/src/internal", "**/*.ts"),
                (modules / "express/lib", "*.js"),
            ],
            [
                str(modules / ".bin/prettier"),
                *["--write", "--log-level=error", "--no-config", "--print-width=50"],
                *["--no-semi", "--arrow-parens=avoid", "--quote-props=consistent"],
            ],
        ),
        Sweep(
            "rustfmt",
            [(cache / "rust/vendor" / crate, "src/**/*.rs") for crate in crates],
            [
                *[rustfmt, "--edition=2024", "--config"],
                "max_width=60,hard_tabs=true,match_arm_leading_pipes=Always",
            ],
        ),
        Sweep(
            "gofmt",
            [(cache / "go/go/src" / package, "*.go") for package in packages],
            [str(cache / "go/bin/gofmt"), "-w"],
            untidy_go,
        ),
    ]


class Project:
    def __init__(self, programs: str, home: Path) -> None:
        self.top = home / "project"
        self.top.mkdir()
        self.environment = {
            "PATH": f"{programs}:{os.environ['PATH']}",
            "HOME": str(home),
            "GIT_CONFIG_NOSYSTEM": "1",
        }
        self.run("git", "init", "--quiet", "--initial-branch=main")
        self.run("git", "config", "user.name", "Test Author")
        self.run("git", "config", "user.email", "author@example.com")

    def run(self, *command: str) -> str:
        done = subprocess.run(
            command,
            cwd=self.top,
            env=self.environment,
            capture_output=True,
            text=True,
            check=False,
        )
        if done.returncode not in (0, FINDINGS_EXIT_CODE):
            sys.exit(f"{' '.join(command[:4])} failed:\n{done.stderr}")
        return done.stdout

    def json(self, *arguments: str) -> Any:
        return json.loads(self.run("git", "ultragit", *arguments))

    def commit(self, files: dict[str, str]) -> None:
        for path, text in files.items():
            (self.top / path).parent.mkdir(parents=True, exist_ok=True)
            (self.top / path).write_text(text)
        self.run("git", "add", "--all")
        self.run("git", "commit", "--quiet", "--message=Work on the project")

    def annotate(self, *flags: str) -> None:
        self.run("git", "ultragit", "annotate", "--local", "--commit=HEAD", *flags)


def definitions(project: Project, files: dict[str, str]) -> list[str]:
    """Commits the files, and returns `path:name` for each of their definitions.

    A note lists the innermost definition of each changed line, but lets a new type stand for its
    fields. So the files are added once whole, and then once for their odd and their even lines.
    """
    found = set()
    for skipped in (None, 0, 1):
        if skipped is not None:
            project.commit(
                {path: without_lines(text, skipped) for path, text in files.items()}
            )
        project.commit(files)
        project.annotate("--reasoning=Lists the definitions.")
        for region in json.loads(project.run("git", "notes", "--ref=ultragit", "show"))[
            "regions"
        ]:
            if region["ast_anchor"]["type"] not in ("hunk", "file", "impl"):
                found.add(f"{region['file']}:{region['ast_anchor']['name']}")
    return sorted(found)


def without_lines(text: str, parity: int) -> str:
    lines = text.splitlines(keepends=True)
    return "".join(line for number, line in enumerate(lines) if number % 2 != parity)


def record(project: Project, targets: list[str]) -> None:
    for start in range(0, len(targets), ASSUMPTIONS_PER_COMMIT):
        project.commit({f"dependent{start}.py": f"def dependent{start}():\n    pass\n"})
        batch = targets[start : start + ASSUMPTIONS_PER_COMMIT]
        project.annotate(
            *(f"--dependencies=Assumes `{target}` stays" for target in batch)
        )


def faults(sweep: Sweep, project: Project) -> list[str]:
    files = {
        f"{folder.name}/{file.relative_to(folder)}": sweep.prepare(file.read_text())
        for folder, pattern in sweep.sources
        for file in sorted(folder.glob(pattern))
        if not file.name.endswith("_test.go")
    }
    targets = definitions(project, files)
    record(project, targets)

    project.run(*sweep.command, *files)
    formatted = {path: (project.top / path).read_text() for path in files}
    reformatted = sum(formatted[path] != text for path, text in files.items())
    project.commit({})
    lines = project.run("git", "diff", "--numstat", "HEAD~").splitlines()
    rewritten = sum(int(line.split()[1]) for line in lines)
    report = project.json("check", "HEAD~..HEAD", "--all", "--json")
    watched = {
        f"{entry['on']['file']}:{entry['on']['anchor']}"
        for entry in report["assumptions"]
        if entry.get("on")
    }

    # The control: every lone 1 becomes a 2.
    project.commit(
        {path: re.sub(r"\b1\b", "2", text) for path, text in formatted.items()}
    )
    control = project.json("check", "HEAD~..HEAD", "--json")["dependents"]
    print(
        f"{sweep.name}: {len(targets)} assumptions, {reformatted} of {len(files)} files and "
        f"{rewritten} lines reformatted, {len(report['dependents'])} findings; "
        f"{len(control)} after a real edit",
        flush=True,
    )
    found = [f"nothing watches {target}" for target in targets if target not in watched]
    for finding in report["dependents"]:
        found.append(
            f"{finding['nature']}: {finding.get('before')} -> {finding.get('after')}"
        )
    if reformatted < MIN_REFORMATTED_SHARE * len(files):
        found.append("the formatter changed too few files")
    if not control:
        found.append("a real edit raised nothing")
    return found


def main() -> None:
    programs, cache, rustfmt, *names = sys.argv[1:]
    known = {sweep.name: sweep for sweep in sweeps(Path(cache).resolve(), rustfmt)}
    if not known.keys() >= set(names):
        sys.exit(f"the formatters are {', '.join(known)}")
    failed = False
    for name in names or known:
        with tempfile.TemporaryDirectory() as home:
            for fault in faults(known[name], Project(programs, Path(home))):
                print(f"  {fault}", flush=True)
                failed = True
    sys.exit(failed)


if __name__ == "__main__":
    main()
