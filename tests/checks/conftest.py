"""Cases are diffs under a header: `== CHECK` is repaired as shown, `== ? CHECK` reported but not
repaired unasked, `== ! CHECK` repaired only on a complaint, and `== clean` left alone.
A case gets the imports and the sample data that it uses, unless its header ends in `bare`.
"""

import re
from pathlib import Path
from typing import NamedTuple

import pytest

SAMPLES = {
    "plt": "import matplotlib.pyplot as plt",
    "np": "import numpy as np",
    "pd": "import pandas as pd",
    "sns": "import seaborn as sns",
    "mticker": "import matplotlib.ticker as mticker",
    "mdates": "import matplotlib.dates as mdates",
    "rng": "rng = np.random.default_rng(0)",
    "x": "x = np.linspace(1, 10, 20)",
    "y": "y = np.linspace(1, 10, 20) ** 2",
    "grid": "grid = np.arange(12.0).reshape(3, 4)",
    "birds": 'birds = ["wren", "tit", "jay"]',
    "seen": "seen = [4, 9, 2]",
    "heard": "heard = [6, 3, 5]",
    "days": 'days = pd.date_range("2024-01-01", periods=20)',
    "df": 'df = pd.DataFrame({"site": list("abab"), "depth": [1, 2, 3, 4], "flow": [5, 3, 8, 6]})',
    "ax": "fig, ax = plt.subplots()",
}


class Case(NamedTuple):
    place: str
    mark: str
    check: str
    before: str
    after: str


def with_samples(code):
    needed = []
    for name, line in reversed(SAMPLES.items()):
        used = re.search(rf"(?<![\w.'\"]){name}\b(?![='\"])", "\n".join([code, *needed]))
        own = re.search(
            rf"(?m)^\W? *(?:for )?[\w, (]*\b{name}\b[\w, ()]* (?:=|in) (?!{name}\b)", code
        )
        if used and not (own and line[:6] != "import"):
            needed.insert(0, line)
    return "".join(f"{line}\n" for line in needed)


def read_cases():
    for path in sorted(Path(__file__).with_name("cases").glob("*.diff")):
        for number, block in enumerate(re.split(r"(?m)^== ", path.read_text("utf-8"))[1:], 1):
            header, *rows = block.rstrip("\n").split("\n")
            mark, check, bare = re.fullmatch(r"([?!]?) ?([\w-]+)( bare)?", header).groups()
            before, after = ("".join(f"{r[1:]}\n" for r in rows if r[:1] != s) for s in "+-")
            head = "" if bare else with_samples(before + after)
            yield Case(f"{path.stem}-{number}-{check}", mark, check, head + before, head + after)


def pytest_generate_tests(metafunc):
    if "case" in metafunc.fixturenames:
        metafunc.parametrize("case", list(read_cases()), ids=lambda case: case.place)


@pytest.fixture
def cases():
    return list(read_cases())


@pytest.fixture(autouse=True)
def no_check_fails(caplog):
    yield
    assert not [record for record in caplog.get_records("call") if record.exc_info]
