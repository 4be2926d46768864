"""A home folder with a script in it, and a terminal to run an editor on."""

import os
import subprocess
import time
from pathlib import Path

import pytest

PATIENCE_SECONDS = int(os.environ.get("PATIENCE", 180))
# A busy editor would read a bare Escape and the next key as one, so it is sent by its number.
UNAMBIGUOUS = {"Escape": "\x1b[27u"}


class Terminal:
    def __init__(self, folder, environment):
        self.folder = folder
        self.environment = environment

    def tmux(self, *arguments, check=True):
        return subprocess.run(
            ["tmux", "-u", "-S", "tmux.socket", "-f", os.devnull, *arguments],
            cwd=self.folder,
            env=self.environment,
            check=check,
            capture_output=True,
            encoding="utf-8",
        ).stdout

    def start(self, *command):
        self.tmux("new-session", "-d", "-x", "120", "-y", "40", *command)

    def press(self, *keys):
        for key in keys:
            self.tmux("send-keys", UNAMBIGUOUS.get(key, key))

    def expect(self, text, retrying=()):
        """Waits for text on the screen. Keys in `retrying` are pressed until it shows."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        pressed, pause = 0.0, 1.0
        while text not in (screen := self.tmux("capture-pane", "-p")):
            assert time.monotonic() < deadline, f"No {text!r} in\n{screen}"
            if retrying and time.monotonic() > pressed + pause:
                self.press(*retrying)
                pressed, pause = time.monotonic(), pause * 1.5
            time.sleep(0.2)


@pytest.fixture
def setup_files():
    """The folder of the files that the documentation tells users to copy."""
    return Path(__file__).parents[1]


@pytest.fixture
def environment(tmp_path):
    programs = Path(os.environ["CODEMEND"]).parent
    return {"HOME": str(tmp_path), "LANG": "C.UTF-8", "PATH": f"{os.environ['PATH']}:{programs}"}


@pytest.fixture
def script(tmp_path):
    path = tmp_path / "plot.py"
    path.write_text(
        "import matplotlib.pyplot as plt\n"
        'plt.plot([1, 2], label="café 😀", color="blue")\n'
        "#? make the line red\n"
    )
    return path


@pytest.fixture
def mended():
    return 'import matplotlib.pyplot as plt\nplt.plot([1, 2], label="café 😀", color="red")\n'


@pytest.fixture
def terminal(tmp_path, environment):
    terminal = Terminal(tmp_path, environment)
    yield terminal
    terminal.tmux("kill-server", check=False)
