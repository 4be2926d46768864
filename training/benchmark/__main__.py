"""Times every feature beside jedi-language-server, and prints Markdown tables."""

import argparse
import tempfile
from pathlib import Path

from tqdm import tqdm

from training.benchmark.charts import chart_times
from training.benchmark.checking import checking
from training.benchmark.inputs import inputs
from training.benchmark.magic import magic
from training.benchmark.measuring import PATIENCE_S, Bench
from training.benchmark.peer import installed_peer
from training.benchmark.tidying import tidying
from training.benchmark.timing import BUDGET_S, LEAST_TURNS, MOST_TURNS, table

parser = argparse.ArgumentParser(prog="python -m training.benchmark", description=__doc__)
parser.add_argument("--only", default="", metavar="TEXT", help="inputs with this in their name")
options = parser.parse_args()
sources = [source for source in inputs() if options.only in source.name]
if not sources:
    parser.error(f"the inputs are: {'; '.join(source.name for source in inputs())}")

print(
    f"Pairs are p50 / p95 of {MOST_TURNS} turns, or of as many as fit {BUDGET_S:g} s, and at least "
    f"{LEAST_TURNS}. The peer is jedi-language-server; “no answer” is an error, an empty result "
    f"or over {PATIENCE_S} s for those turns.\n"
)
with tempfile.TemporaryDirectory() as folder:
    bench = Bench(installed_peer(), Path(folder))
    idle = bench.idle(inputs()[0])  # first, because it fills the peer's cache on disk
    requests = {source.name: bench.requests(source) for source in tqdm(sources, disable=None)}
    print(table("From an edit to the answer, ms", requests))
    starts = {source.name: bench.start(source) for source in sources if source.starts}
    print(table(f"Our query against the peer's completion, median of {LEAST_TURNS} starts", starts))
    print(table("Idle", idle))
    print(chart_times())
    print(table("Previews, ms", bench.previews()))
    print(table("Tidying, ms", {"crowded figures": tidying()}))
    print(table("Checking 1,000 files, ms", {"by reading": checking(Path(folder))}))
    print(table("Gallery, ms", {"thumbnail": bench.thumbnails()}))
    print(table("The Jupyter magic, ms", magic()))
