"""The checkout, and programs that some tests need beside it."""

import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def read_manual(page):
    return (ROOT / "docs" / page).read_text(encoding="utf-8")


def unavailable(reason):
    """Skips the test, except under CI, which installs all that the tests need."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def require_program(name):
    return shutil.which(name) or unavailable(f"{name} is not installed")
