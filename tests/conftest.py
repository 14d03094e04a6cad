import json
import os
from dataclasses import dataclass

import pytest
from filelock import FileLock

from benchlens.workspace.build import build, is_current
from benchlens.workspace.layout import Workspace
from benchlens.workspace.warehouse import Warehouse
from benchlens_cli.main import run


@dataclass
class Result:
    code: int
    out: str
    err: str

    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)


@pytest.fixture(autouse=True)
def own_workspace(monkeypatch, tmp_path):
    """No test touches the workspace of whoever runs it."""
    monkeypatch.setenv("BENCHLENS_WORKSPACE", str(tmp_path / "workspace"))
    monkeypatch.setenv("COLUMNS", "80")


@pytest.fixture
def cli(capsys):
    """Run the command line in this process: cli("studies", "-w", folder)."""

    def call(*arguments):
        capsys.readouterr()
        code = 0
        try:
            run([str(argument) for argument in arguments])
        except SystemExit as stop:
            code = stop.code or 0
        return Result(code, *capsys.readouterr())

    return call


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """A workspace of the built-in studies, built once for all tests. Do not change it."""
    shared = tmp_path_factory.getbasetemp()
    if "PYTEST_XDIST_WORKER" in os.environ:
        shared = shared.parent
    workspace = Workspace(shared / "built")
    with FileLock(shared / "built.lock"):
        if not is_current(workspace):
            build(workspace)
    return workspace


@pytest.fixture
def warehouse(built):
    with Warehouse(built) as opened:
        yield opened
