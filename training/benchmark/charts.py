"""A request for a chart, on a small table, a huge file and a wide one."""

from __future__ import annotations

import sys
import tempfile
from itertools import cycle
from pathlib import Path
from random import Random

from training.benchmark.client import Editor, Program
from training.benchmark.timing import once, repeated, table

TABLES = {"small table": (6, 30_000), "5 GB file": (6, 5 * 10**9), "500 columns": (500, 10**6)}
_SCRIPT = 'import pandas as pd\n\ndf = pd.read_csv("rain.csv")\n'
# More than the server remembers. "precipitation" is linked by meaning, against every column.
_REQUESTS = [
    f"{aggregate} {measure} by {key}{more}"
    for more in ("", ", highest first", " in 2021")
    for aggregate in ("average", "total", "median")
    for measure in ("rainfall", "precipitation")
    for key in ("station", "season")
]


def _write(path: Path, columns: int, size: int) -> None:
    random, gauges = Random(0), range(columns - 4)
    rows = (
        f"202{row % 4}-{row % 12 + 1:02}-{row % 28 + 1:02},Site {row % 9},"
        f"{random.choice(['Wet', 'Dry'])},"
        f"{','.join(f'{random.random():.3f}' for _ in (0, *gauges))}\n"
        for row in range(200)
    )
    block = "".join(rows).encode()
    with path.open("wb") as file:
        file.write(
            f"Date,Station,Season,Rainfall,{','.join(f'Gauge {n}' for n in gauges)}\n".encode()
        )
        file.writelines(block for _ in range(max(1, size // len(block))))


def _times(server: Program, columns: int, size: int) -> dict[str, object]:
    with tempfile.TemporaryDirectory() as name, Editor(server, folder := Path(name)) as editor:
        _write(folder / "rain.csv", columns, size)
        (script := folder / "rain.py").write_text(_SCRIPT, "utf-8")
        document, requests = {"uri": script.as_uri()}, cycle(_REQUESTS)
        opened = document | {"languageId": "python", "version": 1, "text": _SCRIPT}
        editor.notify("textDocument/didOpen", {"textDocument": opened})

        def ask() -> bool:
            params = {"textDocument": document, "query": next(requests), "limit": 5}
            return "Rainfall" in editor.request("codemend/query", params)["suggestions"][0]["title"]

        return {"first, with reading the file": once(ask), "later": repeated(ask)}


def chart_times() -> str:
    server = Program([str(Path(sys.executable).with_name("codemend")), "server"])
    columns = {name: _times(server, *shape) for name, shape in TABLES.items()}
    small = columns["small table"]["later"]
    for column in columns.values():
        column["later, over the small table's"] = column["later"].median / small.median  # type: ignore[attr-defined]
    return table("A chart request, ms", columns)


if __name__ == "__main__":
    print(chart_times())
