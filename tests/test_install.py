"""Installing as a user does. Dependencies and the build tool are borrowed, to need no network."""

import os
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
SCRIPT = "import matplotlib.pyplot as plt\nplt.plot([1, 2], lw=1)\n"
OFFLINE = ["--no-deps", "--no-index", "--no-build-isolation", "--no-cache-dir"]


def run(*command, folder):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def wheel(folder):
    run(sys.executable, "-m", "pip", "wheel", *OFFLINE, ROOT, folder=folder)
    (built,) = folder.glob("*.whl")
    return built


def git_url(_):
    if not (ROOT / ".git").exists():
        pytest.skip("This copy is not a git checkout.")
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_an_installed_copy_answers_from_another_folder(source, tmp_path):
    home = tmp_path / "environment"
    venv.create(home, symlinks=True)
    paths = sysconfig.get_paths("venv", {"base": home, "platbase": home})
    # The .pth files of a folder named in one are not read, so the editable install stays out.
    Path(paths["purelib"], "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    python, codemend = (Path(paths["scripts"], name) for name in ("python", "codemend"))
    install = ["pip", "install", "--ignore-installed", "--no-compile", *OFFLINE, source(tmp_path)]
    run(python, "-m", *install, folder=tmp_path)

    (tmp_path / "plot.py").write_text(SCRIPT)
    run(codemend, "ask", "plot.py", "set the line width to 4", "--apply", folder=tmp_path)
    assert (tmp_path / "plot.py").read_text() == SCRIPT.replace("lw=1", "lw=4")
    assert "hist" in run(codemend, "gallery", "histogram", "--show", folder=tmp_path)

    (record,) = Path(paths["purelib"]).glob("codemend_lsp-*.dist-info")
    if source is wheel:
        assert "Apache License" in (record / "licenses/model/LICENSE-APACHE").read_text()

    where = "from codemend_lsp.ranking.artefacts import shipped_folder; print(shipped_folder())"
    assert Path(run(python, "-c", where, folder=tmp_path).strip()).is_relative_to(home)
