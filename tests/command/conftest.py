"""The `teahouse` command, in this process."""

import gc
import io

import pytest

from teahouse_command import main
from teahouse_terminal.i18n import language


@pytest.fixture
def teahouse(tmp_path, monkeypatch, capsys):
    """Runs the command in this process, and gives its status and all that it printed."""
    monkeypatch.setenv("TEAHOUSE_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("LANGUAGE", "en")
    monkeypatch.setattr(language, "_current", language.Language.ENGLISH)

    def run(url, *args, stdin=""):
        monkeypatch.setattr("sys.stdin", io.StringIO(stdin))
        status = main.main([*map(str, args), "--server", url])
        gc.collect()  # frees the profile's lock, as the command's exit would
        return status, "".join(capsys.readouterr()).strip()

    return run
