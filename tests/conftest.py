import os
import shutil

import pytest

# Set at import, so that it also holds for session fixtures and every child process.
os.environ["P2PUNO_BIND"] = "127.0.0.1"


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="also run the tests that are marked slow")


def pytest_configure(config):
    if not config.option.slow and not config.option.markexpr:
        config.option.markexpr = "not slow"


@pytest.fixture(autouse=True)
def private_surroundings(tmp_path, monkeypatch):
    monkeypatch.setenv("P2PUNO_BIND", "127.0.0.1")
    monkeypatch.setenv("P2PUNO_HOME", str(tmp_path / "default-home"))
    monkeypatch.setenv("LANGUAGE", "en")


@pytest.fixture(scope="session")
def require():
    """`require(condition, reason)` skips on a user's machine and fails in CI."""

    def check(condition, reason):
        if not condition:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)

    return check


@pytest.fixture(scope="session")
def program(require):
    """`program("spin")` is the path of a system program that the test needs."""

    def find(*names):
        path = next(filter(None, map(shutil.which, names)), None)
        require(path, f"{names[0]} is not installed")
        return path

    return find
