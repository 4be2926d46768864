"""CodeMend reports to nobody. Libraries that do keep an id and a queue in the home folder."""

import os
import shutil
import subprocess
import sys
from functools import cache

SCRIPT = "import matplotlib.pyplot as plt\nplt.plot([1, 2], lw=1)\n"


@cache
def offline():
    """What takes the network away from a command, where the system allows that."""
    unshare = ["unshare", "--map-root-user", "--net"]
    allowed = shutil.which("unshare") and subprocess.run([*unshare, "true"]).returncode == 0
    return unshare if allowed else []


def left_behind(home, *arguments):
    home.mkdir()
    kept = {name: os.environ[name] for name in ("PATH", "PYTHONPATH") if name in os.environ}
    environment = kept | {"HOME": str(home), "TMPDIR": str(home)}
    subprocess.run([*offline(), sys.executable, *arguments], env=environment, check=True)
    return [str(path.relative_to(home)) for path in home.rglob("*") if path.is_file()]


def test_a_request_leaves_nothing_in_an_empty_home(tmp_path, capfd):
    (tmp_path / "plot.py").write_text(SCRIPT)
    ask = ["-m", "codemend_lsp", "ask", tmp_path / "plot.py", "add a grid"]
    assert left_behind(tmp_path / "home", *ask) == []
    assert "plt.grid(" in capfd.readouterr().out


def test_training_loads_the_runtime_as_quietly(tmp_path):
    assert left_behind(tmp_path / "home", "-c", "import training, onnxruntime") == []
