"""What was paid for is kept when a judge run dies, and is not asked again."""

import os
import shutil
import signal
from threading import Event

import pytest

from benchlens.text.question import Question
from benchlens.workspace.layout import Workspace
from benchlens.workspace.verdicts import VerdictLog, read_verdicts
from faults.scene import disk_full_after, finish, start
from judge_server import completion, serving


@pytest.mark.parametrize(
    ("stop", "code", "lost"), [(signal.SIGKILL, -9, 1), (signal.SIGINT, 130, 0)]
)
def test_a_rerun_asks_only_what_has_no_reply(built, cli, monkeypatch, stop, code, lost):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    workspace = Workspace.locate()
    workspace.root.mkdir()
    shutil.copy(built.warehouse, workspace.warehouse)
    stopped = Event()

    def reply():
        if not stopped.is_set():
            os.killpg(process.pid, stop)
            Event().wait(0.5)  # for the signal to arrive before the reply
            stopped.set()
        return completion("No")

    with serving() as server:
        server.script, server.default = [completion("Yes")] * 3, reply
        judge = ["judge", "--endpoint", server.url, "--model", "mock", "--no-build", "--yes"]
        process = start(*judge, "--concurrency", 1)
        assert finish(process)[0] == code
        assert 3 <= len(list(read_verdicts(workspace))) < 10
        assert stopped.wait(10)
        assert cli(*judge).code == 0
    pairs = [verdict.pair for verdict in read_verdicts(workspace)]
    assert len(pairs) == len(set(pairs)) == len(server.requests) - lost


def test_a_write_cut_short_loses_no_other_verdict():
    workspace = Workspace.locate()
    pair = Question.of("A?", ["名"]), Question.of("B?", [])
    for room in range(0, 150, 7):
        log = VerdictLog(workspace, "j")
        log.add(pair, True, "Yes")
        limit = log.path.stat().st_size + room
        with pytest.raises(OSError, match="too large"), disk_full_after(limit):
            log.add(pair, None, "Yes")
        log.add(pair, False, "No")
        assert [verdict.is_same for verdict in read_verdicts(workspace)] == [True, False]
        log.path.unlink()
