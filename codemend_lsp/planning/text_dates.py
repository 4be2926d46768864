"""Converts dates that are drawn as text, before a recipe treats their axis as one of dates."""

from __future__ import annotations

import re

from codemend_lsp.facts.plotted import plotted
from codemend_lsp.facts.series import role_of
from codemend_lsp.facts.tables import DateText
from codemend_lsp.planning.scene import Scene
from codemend_lsp.rewriting import statements
from codemend_lsp.rewriting.draft import Draft
from codemend_lsp.tables.conversion import converted

_COLUMN = re.compile(r"""(\w+)(?:\[['"](.+)['"]\]|\.(\w+))""")
_ISO_DAY = re.compile(r"\d{4}-\d\d(-\d\d)?")


def convert_text_dates(scene: Scene, draft: Draft) -> None:
    """matplotlib numbers texts from 0, which a date format would show as days of 1970."""
    for call in (call for call in scene.calls if role_of(call) == "draw"):
        along, argument = plotted(call, "xs") or "", call.argument("x")
        items = argument.value.literal if argument else None
        if argument and isinstance(items, list) and all(_ISO_DAY.fullmatch(str(i)) for i in items):
            code = f"np.array({along}, dtype='datetime64[D]')"
            draft.replace(argument.value.span, draft.dialect.value(code))
        elif found := _COLUMN.fullmatch(along):
            for table in (table for table in scene.tables() if table.name == found[1]):
                name = found[2] or found[3]
                is_index = found[3] == "index" and len(table.index) == 1
                column = table.index[0] if is_index else table.column(name)
                if column and isinstance(column.text, DateText) and table.statement:
                    target = along if is_index else f"{table.name}[{name!r}]"
                    code = draft.dialect.value(f"{target} = {converted(target, column)}")
                    place = statements.after(scene.script.text, table.statement)
                    place = (
                        statements.before(scene.script.text, call.statement)
                        if table.statement.heads
                        else place
                    )
                    statements.insert(draft, place, code)
