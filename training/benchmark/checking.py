"""`codemend check` on a folder of 1,000 plotting scripts, beside Python's own compiler."""

from __future__ import annotations

import subprocess
import sys
from itertools import cycle, islice
from pathlib import Path

from codemend_lsp.gallery.examples import examples
from training.benchmark.timing import once

FILES = 1_000
_PLOTS_IN_A_FILE = 5


def checking(folder: Path) -> dict[str, object]:
    """Each file holds five of the gallery's examples, and every tenth a mistake too."""
    scripts, codes = folder / "scripts", cycle(example.code for example in examples())
    scripts.mkdir()
    lines = 0
    for number in range(FILES):
        mistake = "plt.plot([1, 2], colour='red')\n" * (number % 10 == 0)
        text = "\n".join([*islice(codes, _PLOTS_IN_A_FILE), mistake])
        (scripts / f"plot_{number}.py").write_text(text, "utf-8")
        lines += text.count("\n")

    def timed(*arguments: str | Path) -> float:
        command = [sys.executable, "-m", *arguments]
        return once(lambda: subprocess.run(command, capture_output=True).returncode in (0, 1))

    ours, compiler = timed("codemend_lsp", "check", scripts), timed("compileall", "-q", scripts)
    return {
        "lines": f"{lines:,}",
        "`codemend check`": ours,
        "one file, with start-up": timed("codemend_lsp", "check", scripts / "plot_0.py"),
        "`python -m compileall`": compiler,
        "times the compiler": ours / compiler,
    }
