"""Times whole queries on small and large input, each on a script that has not been read before."""

import statistics
import time

from codemend_lsp.features.adviser import Adviser
from codemend_lsp.ranking.ranker import Ranker
from codemend_lsp.script.reader import Reader
from codemend_lsp.suggesting.suggester import Query
from training.soak.sizes import HEAD, SHAPES

REQUESTS = (
    "",
    "make the lines thicker",
    "add a grid",
    "add a legend",
    "remove the lines",
    "add a line at the mean",
    "draw a histogram of x",
    "make the second line red, add the title Rain and use a log scale",
)
_SENTENCE = (
    "Looking at the draft again this morning I found that the line "
    "is really rather too thin to be seen once it is in print. "
)
_assistant = Adviser(Ranker)


def seconds(code: str, request: str) -> float:
    started = time.process_time()
    _assistant.ask(Query(Reader().read(code), request))
    return time.process_time() - started


def row(name: str, sizes: tuple[int, int], small: list[float], large: list[float]) -> None:
    before, after = statistics.mean(small), statistics.mean(large)
    print(
        f"| {sizes[0]:,} and {sizes[1]:,} {name} | {before:.2f} | {after:.2f} "
        f"| {after / before:.1f} | {max(large):.2f} |",
        flush=True,
    )


plot = HEAD + "plt.plot(y)\n"
for warming in REQUESTS:
    seconds(plot, warming)
print("| Input | Small | Large | Ratio | Slowest |\n|---|---|---|---|---|")
for title, (script, *counts) in SHAPES.items():
    times = ([seconds(script(count), request) for request in REQUESTS] for count in counts)
    row(title, (counts[0], counts[1]), *times)
pasted = "".join(_SENTENCE.replace("the line", f"line {n}") for n in range(20))
row("characters of request", (200, 2000), *([seconds(plot, pasted[:n])] for n in (200, 2000)))
