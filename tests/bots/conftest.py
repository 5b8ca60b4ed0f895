import sys

import pytest


@pytest.fixture
def bot_file(tmp_path, monkeypatch):
    """`bot_file(source)` writes mybot.py into a new current directory."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [entry for entry in sys.path if entry])
    yield lambda source: (tmp_path / "mybot.py").write_text(source, "utf-8")
    sys.modules.pop("mybot", None)
