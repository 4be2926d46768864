"""The documents that are timed. Each holds the same small bar chart, where the cursor is."""

from __future__ import annotations

from dataclasses import dataclass

IMPORTS = """\
import matplotlib.pyplot as plt
import numpy as np

level_0 = np.linspace(1, 9, 50)
"""
CHART = """\
months = ["Jan", "Feb", "Mar", "Apr"]
sales = np.array([3, 7, 4, 6]) * 1.000
plt.figure(figsize=(6, 4))
plt.bar(months, sales, color="tab:blue", label="sales", )
plt.title("Sales by month", fontsize=12)
plt.legend()
# make the bars narrower
plt.show()
"""
_FUNCTION = """
def report_{this}(samples, limit={this}):
    kept = [sample for sample in samples if sample < limit]
    figure, (left, right) = plt.subplots(1, 2)
    left.hist(kept, bins=20, color="tab:green")
    right.scatter(kept, np.sqrt(kept), s=9)
    right.set_xlabel("Sample {this}")
    return figure


"""
_STEP = """
# Step {this}: smooth the level, and clip its peaks.
window_{this} = {{"size": 3, "peak": {this} % 7 + 2}}
level_{this} = np.convolve(level_{last}, np.ones(3) / 3, mode="same")
if level_{this}.max() > window_{this}["peak"]:
    level_{this} = np.minimum(level_{this}, window_{this}["peak"]) + 1
for share in (0.25, 0.75):
    cut = np.quantile(level_{this}, share)
spread_{this} = float(level_{this}.std())

"""
_FIGURE = """
level_{this} = level_{last} * 0.99 + 0.1
fig, ax = plt.subplots(figsize=(5, 3))
ax.plot(level_{this}, color="crimson", label="level")
ax.axhline(level_{this}.mean(), linestyle="--")
ax.set_ylabel("Level {this}")
ax.legend()
fig.savefig("level_{this}.png")
plt.close(fig)

"""
_BLOCK_LINES = 10


@dataclass(frozen=True)
class Input:
    name: str
    parts: list[str]  # a notebook's cells, or the one text of a script
    drawable: bool = True  # hundreds of figures are past a preview's limits
    starts: bool = False  # whether start-up is timed on it too

    @property
    def is_notebook(self) -> bool:
        return len(self.parts) > 1


def inputs() -> list[Input]:
    found = [Input("40 lines", [IMPORTS + "".join(_blocks(_STEP, 30)) + CHART], starts=True)]
    for lines in (2_000, 20_000):
        functions = _blocks(_FUNCTION, lines)
        functions.insert(len(functions) // 2, CHART)
        steps, figures = ("".join(_blocks(block, lines)) for block in (_STEP, _FIGURE))
        found += [
            Input(f"{lines:,} in functions", [IMPORTS + "".join(functions)], starts=lines == 2_000),
            Input(f"{lines:,} of analysis", [IMPORTS + steps + CHART]),
            Input(f"{lines:,} of figures", [IMPORTS + figures + CHART], drawable=False),
        ]
    cells = [_numbered(_STEP if number % 20 else _FIGURE, number) for number in range(1, 99)]
    return [*found, Input("100 cells", [cell.strip() for cell in (IMPORTS, *cells, CHART)])]


def _blocks(block: str, lines: int) -> list[str]:
    return [_numbered(block, number + 1) for number in range(lines // _BLOCK_LINES)]


def _numbered(block: str, number: int) -> str:
    return block.format(this=number, last=number - 1)
