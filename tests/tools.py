"""Programs that some tests need beyond Python."""

import os
import shutil
import sys
from pathlib import Path

import pytest

BENCHLENS = str(Path(sys.executable).with_name("benchlens"))


def require(found, what):
    """Skip the test without `found`, except in CI, which installs everything."""
    if not found:
        stop = pytest.fail if os.environ.get("BENCHLENS_REQUIRE_TOOLS") else pytest.skip
        stop(f"{what} is not installed; .ci/run installs it")
    return found


def chromium():
    names = ("chromium", "chromium-browser", "google-chrome")
    return require(next(filter(None, map(shutil.which, names)), None), "Chromium")
