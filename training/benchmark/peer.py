"""jedi-language-server, in an environment of its own."""

import subprocess
import venv
from pathlib import Path

from training.benchmark.client import Program

FOLDER = Path(__file__).parents[2] / ".cache" / "peer"
_PACKAGES = ["jedi-language-server==0.47.0", "matplotlib>=3.8,<4"]  # it reads what it completes


def installed_peer() -> Program:
    server = FOLDER / "bin" / "jedi-language-server"
    if not server.exists():
        venv.create(FOLDER, clear=True, with_pip=True)
        subprocess.run([FOLDER / "bin" / "pip", "install", "--quiet", *_PACKAGES], check=True)
    return Program([str(server)], {"VIRTUAL_ENV": str(FOLDER)})
