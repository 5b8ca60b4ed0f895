"""What users install holds everything, and runs away from the checkout. These need a package index."""

import os
import subprocess
import venv
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
DEMO = ["demo", "--players=2", "--set=rounds=1", "--set=hand_size=2", "--out=out"]

pytestmark = pytest.mark.slow


def run(*command, cwd):
    environment = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}
    done = subprocess.run(
        command, cwd=cwd, env=environment | {"PYTHONUTF8": "1"}, capture_output=True, encoding="utf-8",
        timeout=900, check=False,
    )  # fmt: skip
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_install_is_whole_and_plays_a_demo(source, tmp_path, program, require):
    git = program("git")
    require((ROOT / ".git").exists(), "this is not a git checkout")
    if source == "wheel":
        expected = run(git, "ls-files", "p2puno", cwd=ROOT).split()
    else:
        expected = run(git, "ls-tree", "-r", "--name-only", "HEAD", "p2puno", cwd=ROOT).split()
    assert {".css", ".html", ".js", ".po", ".tcss", ".typed"} <= {Path(name).suffix for name in expected}

    venv.create(tmp_path / "venv", with_pip=True, symlinks=os.name != "nt")
    scripts = tmp_path / "venv" / ("Scripts" if os.name == "nt" else "bin")
    python, package = scripts / "python", f"git+{ROOT.as_uri()}"
    if source == "wheel":
        run(python, "-m", "pip", "wheel", "--no-deps", ROOT, cwd=tmp_path)
        [package] = tmp_path.glob("p2puno-*-py3-none-any.whl")
    run(python, "-m", "pip", "install", "--no-compile", package, cwd=tmp_path)

    [installed] = (tmp_path / "venv").glob("[Ll]ib/**/site-packages/p2puno")
    assert [name for name in expected if not (installed.parent / name).is_file()] == []
    assert "Valid: " in run(scripts / "p2puno", *DEMO, cwd=tmp_path)
    assert "Werdykt" in run(python, "-m", "p2puno", "audit", "--lang=pl", "out", cwd=tmp_path)
    run(scripts / "p2puno", "replay", "out/seat-0.p2puno", "-o", "page.html", cwd=tmp_path)
    assert "Bolt" in (tmp_path / "page.html").read_text("utf-8")
    run(python, "-c", "import p2puno.cli.launch, p2puno.ui.terminal", cwd=tmp_path)
