"""Run dbt on a workspace. It runs in a process of its own, so no file stays open afterwards."""

import json
import os
import re
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from benchlens.errors import BenchlensError
from benchlens.workspace.layout import ENVIRONMENT_VARIABLE, PACKAGE, PROJECT, Workspace, replacing

# -P keeps the working folder off the import path, where a user's file could shadow a library.
DBT = [sys.executable, "-P", "-c", "from dbt.cli.main import cli; cli(prog_name='dbt')"]
# Unit tests check the SQL, not the data, and have nothing new to say on a user's machine.
BUILD = [
    "build",
    "--exclude-resource-type=unit_test",
    "--log-format=json",
    "--log-level-file=none",
    "--no-use-colors",
    "--no-write-json",
    "--fail-fast",
]

Progress = Callable[[int, int, str], None]


def run_dbt(workspace: Workspace, arguments: Sequence[str]) -> int:
    """Run any dbt command with its usual output, and return its exit code."""
    return subprocess.run([*DBT, *arguments], env=_environment(workspace), check=False).returncode


def is_current(workspace: Workspace) -> bool:
    """Whether the warehouse was built from today's data, settings and code."""
    stamp = workspace.derived / "built"
    expected = _state(_inputs(workspace)) + _state([workspace.warehouse])
    return stamp.is_file() and stamp.read_bytes() == expected


def build(workspace: Workspace, progress: Progress | None = None) -> None:
    """Build and test every model, then publish. On failure the warehouse stays as it was."""
    before = _state(_inputs(workspace))
    problems, chatter, is_published = [], [], False
    with subprocess.Popen(
        [*DBT, *BUILD],
        # dbt also takes options from DBT_ variables, which could make this a partial build.
        env=_environment(workspace, inherit_dbt=False),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    ) as process:
        for line in process.stdout or ():
            if not line.startswith('{"data"'):
                chatter.append(line.strip())
                if progress and line.startswith("Waiting"):
                    progress(0, 1, line.strip())
                continue
            event = json.loads(line)
            info, data = event["info"], event["data"]
            if info["name"] == "LogStartLine" and progress:
                progress(data["index"], data["total"], data["node_info"]["node_name"])
            elif info["name"] == "JinjaLogInfo":
                is_published |= info["msg"].startswith("Published")
            elif info["name"] in ("RunResultError", "MainEncounteredError"):
                problems.append(_cause(info["msg"], data))
    if process.returncode or not is_published:
        cause = problems or chatter[-1:] or [f"dbt stopped with code {process.returncode}"]
        raise BenchlensError(f"The build failed, so the warehouse is unchanged. {cause[0]}")
    if not workspace.provisional.exists():
        with replacing(workspace.derived / "built") as draft:
            draft.write_bytes(before + _state([workspace.warehouse]))


def _cause(message: str, data: dict[str, Any]) -> str:
    """dbt's account of a failure, without the Python traceback that it may hold."""
    if ours := re.search(r"benchlens\.errors\.\w+: (.*)", message, re.DOTALL):
        return ours[1].strip()
    if "Traceback" in message:
        message = message.strip().splitlines()[-1]
    node = data.get("node_info", {}).get("node_name")
    return f"{node}: {message.strip()}" if node else message.strip()


def _environment(workspace: Workspace, inherit_dbt: bool = True) -> dict[str, str]:
    workspace.derived.mkdir(parents=True, exist_ok=True)
    return {k: v for k, v in os.environ.items() if inherit_dbt or not k.startswith("DBT_")} | {
        ENVIRONMENT_VARIABLE: str(workspace.root),
        "DBT_PROJECT_DIR": str(PROJECT),
        "DBT_PROFILES_DIR": str(PROJECT),
        "DBT_TARGET_PATH": str(workspace.derived / "target"),
        "DBT_LOG_PATH": str(workspace.derived / "logs"),
        "DBT_SEND_ANONYMOUS_USAGE_STATS": "false",
        "PYTHONUTF8": "1",
    }


def _inputs(workspace: Workspace) -> list[Path]:
    project = ("dbt_project.yml", "dbt_project", "models", "seeds", "tests/dbt")
    return [*workspace.user_data, PACKAGE, *(PROJECT / name for name in project)]


def _state(paths: Sequence[Path]) -> bytes:
    """The name, size and time of change of every file at or below `paths`."""
    found = ((file, os.stat(file)) for path in paths for file in _files(path))  # noqa: PTH116
    return repr(sorted((file, s.st_size, s.st_ctime_ns) for file, s in found)).encode()


def _files(path: Path) -> Iterator[str]:
    if path.is_file():
        yield str(path)
    for folder, _, names in os.walk(path):
        if not folder.endswith("__pycache__"):
            yield from (f"{folder}/{name}" for name in names)
