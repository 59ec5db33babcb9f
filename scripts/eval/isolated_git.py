"""Runs git and Ultragit for the evaluations, out of reach of the user's config, keys and hooks.

The Makefile puts this folder on PYTHONPATH.
"""

import os
import subprocess
import sys
from pathlib import Path


class Clone:
    """A throwaway clone in an empty folder, which borrows the objects of its source."""

    def __init__(
        self, programs: str | Path, source: str | Path, folder: Path, *options: str
    ) -> None:
        self.environment = {
            "PATH": f"{Path(programs).resolve()}{os.pathsep}{os.environ['PATH']}",
            "HOME": str(folder),
            "GIT_CONFIG_NOSYSTEM": "1",
        }
        self.top = folder / "clone"
        self.top.mkdir()
        self.git("clone", "-q", "--shared", *options, str(Path(source).resolve()), ".")
        self.git("config", "user.name", "Evaluation")
        self.git("config", "user.email", "evaluation@example.invalid")

    def git(self, *arguments: str, stdin: str = "") -> str:
        """Returns what git prints, without the last line end. A failure ends the evaluation."""
        done = subprocess.run(
            ["git", *arguments],
            cwd=self.top,
            env=self.environment,
            input=stdin.encode(),
            capture_output=True,
            check=False,
        )
        if done.returncode:
            cause = done.stderr.decode(errors="replace")
            sys.exit(f"git {' '.join(arguments)} failed: {cause}")
        return done.stdout.decode(errors="replace").removesuffix("\n")
