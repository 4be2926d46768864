from datetime import date, timedelta
from random import Random

import pytest

from codemend_lsp.facts.tables import Sources
from codemend_lsp.ranking.ranker import Ranker
from codemend_lsp.script.reader import Reader
from codemend_lsp.suggesting.suggester import Query, Suggester

SCRIPT = 'import pandas as pd\n\ndf = pd.read_csv("ferries.csv")\n'
COLUMNS = (
    "Sailing Date,Route,Vessel Type,Flag,Passengers,Ticket Revenue,Fuel Cost,"
    "Crossing Time (min),Sea Temperature,Comfort Rating,Food Rating,Captain"
)


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    random, lines = Random(0), [COLUMNS]
    for _ in range(300):
        day = date(2021, 1, 1) + timedelta(random.randrange(1000))
        groups = (["Dover", "Calais", "Ostend"], ["Catamaran", "Hovercraft"], ["France", "Malta"])
        numbers = [random.randint(20, 900), *(round(random.uniform(1, 500), 2) for _ in range(6))]
        cells = [
            f"{day:%d.%m.%Y}",
            *map(random.choice, groups),
            *numbers,
            f"C{random.randrange(90)}",
        ]
        lines.append(",".join(map(str, cells)))
    folder = tmp_path_factory.mktemp("charts")
    (folder / "ferries.csv").write_text("\n".join(lines), "utf-8")
    (folder / "crew.csv").write_text("Rank,Salary\nMate,30\nCook,20\nMate,34\n", "utf-8")
    return folder


@pytest.fixture(scope="session")
def suggester():
    return Suggester(Ranker())


@pytest.fixture(scope="session")
def query(folder):
    def made(request, script=SCRIPT):
        """`‸` marks the cursor."""
        cursor = script.index("‸") if "‸" in script else None
        text = script.replace("‸", "")
        return Query(Reader().read(text), request, cursor, sources=Sources(folder))

    return made
