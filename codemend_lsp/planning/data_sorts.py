"""What sort of data a call draws, and how much, as far as the script tells."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import Literal

from codemend_lsp.facts.figures import Call
from codemend_lsp.facts.plotted import plotted
from codemend_lsp.planning.scene import Scene
from codemend_lsp.rewriting.arguments import New, literal_of, spelt
from codemend_lsp.rewriting.unfit import Declined
from codemend_lsp.tables.conversion import holds_text

MAKES_DATES = re.compile(r"date_range\(|to_datetime\(|datetime64|\bdate(time)?\(")
# The keyword that takes one name for each item of the data, and what such an item is.
_NAMED_ITEMS = {
    "plt.boxplot": ("tick_labels", "x", "boxes"),
    "plt.pie": ("labels", "x", "slices"),
    "plt.bar": ("tick_label", "height", "bars"),
    "plt.barh": ("tick_label", "width", "bars"),
}


def sort_of(
    scene: Scene, call: Call, role: str
) -> Literal["dates", "words", "numbers", "matrix"] | None:
    """`role` is as for `plotted`."""
    source = plotted(call, role) or ""
    variable = scene.script.variable(source, call.span.start)
    made = variable.value.text if variable else source
    if MAKES_DATES.search(made) and not re.search(r"\.month|strftime", made):
        return "dates"
    items = variable.value.literal if variable else literal_of(source)
    if isinstance(items, list | tuple) and items and all(isinstance(one, str) for one in items):
        return "words"
    for table in scene.tables():
        keys = [(f"{table.name}.index", level) for level in table.index]
        for column in table.columns:
            forms = (f"[{column.name!r}]", f'["{column.name}"]', f".{column.name}")
            keys += [(table.name + key, column) for key in forms]
        for column in (column for key, column in keys if key == made):
            if column.kind in ("date", "number"):
                return "dates" if column.kind == "date" else "numbers"
            if column.values and holds_text(column):
                return "words"
    is_wide = (variable and variable.kind in ("matrix", "table")) or made.endswith("']]")
    return "matrix" if is_wide else None


def is_one_series(call: Call) -> bool:
    """Whether seaborn has no groups to colour: neither a `hue` nor the columns of a wide table."""
    source = plotted(call, "ys") or ""
    is_column = source.endswith(("']", '"]'))
    return not call.argument("hue") and bool(call.argument("x") or call.argument("y") or is_column)


def as_numbers(scene: Scene, call: Call, role: str, source: str) -> str | None:
    """Data that can be averaged. Words cannot."""
    sort = sort_of(scene, call, role)
    return None if sort == "words" else f"mdates.date2num({source})" if sort == "dates" else source


def check_single(scene: Scene, calls: Sequence[Call]) -> None:
    """For a recipe that takes each call's y data for one series."""
    if any(c.function == "plt.plot" and sort_of(scene, c, "ys") == "matrix" for c in calls):
        raise Declined("One call draws all these lines. Draw each with a call of its own first.")


def count_of(scene: Scene, call: Call, name: str) -> int:
    """Zero unless the script writes the argument's items out, and never adds to them."""
    argument = call.argument(name)
    if argument is None or argument.stars:
        return 0
    source = argument.value.text
    if any(source + growth in scene.script.text for growth in (".", " +=")):
        return 0
    variable = scene.script.variable(source, call.span.start)
    value = variable.value if variable else argument.value
    if isinstance(value.literal, list | tuple):
        return len(value.literal)
    return 0 if any(item.text.startswith("*") for item in value.items) else len(value.items)


def check_names_fit(scene: Scene, call: Call, arguments: Mapping[str, New]) -> None:
    """matplotlib raises unless there is one name for each box, slice or bar."""
    keyword, data, items = _NAMED_ITEMS.get(call.function, ("", "", ""))
    names = literal_of(spelt(arguments[keyword])) if arguments.get(keyword) else None
    if not isinstance(names, list | tuple) or data in arguments:
        return
    if (count := count_of(scene, call, data)) and count != len(names):
        raise Declined(f"The plot has {count} {items}, and that is not one name for each.")
