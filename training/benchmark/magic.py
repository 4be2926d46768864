"""`%%codemend` in IPython's shell, against running the same cell without it."""

from __future__ import annotations

import io
from contextlib import redirect_stderr, redirect_stdout
from functools import partial

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from training.benchmark import features
from training.benchmark.inputs import CHART, IMPORTS
from training.benchmark.timing import once, repeated

_SET_UP = f"%load_ext codemend_lsp\n{IMPORTS}import pandas as pd\nplt.switch_backend('agg')"
_CELL = CHART.replace("plt.show()", "plt.close()")
_SESSIONS = {"10 cells, 100 rows": (10, 100), "1,000 cells, a million rows": (1_000, 10**6)}


def magic() -> dict[str, dict[str, object]]:
    shell = InteractiveShell.instance(config=Config(HistoryManager={"hist_file": ":memory:"}))

    def run(code: str) -> bool:
        with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
            return shell.run_cell(code, store_history=True).success

    def ask() -> bool:
        return run(f"%%codemend --pick 1 {features.request()}\n{_CELL}")

    columns = {}
    for name, (cells, rows) in _SESSIONS.items():
        shell.reset()
        run(_SET_UP)
        run(f"table = pd.DataFrame({{'n': np.arange({rows}), 'root': np.arange({rows}) ** 0.5}})")
        for number in range(cells):
            run(f"level_{number + 1} = level_{number} * 0.99 + {number}")
        once(ask)  # loads the model
        plain, asked = repeated(partial(run, _CELL)), repeated(ask)
        columns[name] = {
            "the cell alone": plain,
            "with a request": asked,
            "times the cell alone": asked.median / plain.median,
            "checked and tidied": repeated(partial(run, f"%%codemend\n{_CELL}")),
        }
    return columns
