"""The actions that code plans, because no template can."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from importlib import import_module

from codemend_lsp.catalog.cookbook import recipes
from codemend_lsp.planning.action import Action
from codemend_lsp.suggesting.query import Query
from codemend_lsp.suggesting.results import Suggestion
from codemend_lsp.understanding.intent import Intent

# Gives its rows best first, each scored as if the action were sure to be the one meant. It gives
# none where the action does not apply, and may raise `Declined` or `AlreadySo`.
Planner = Callable[[Query, Intent, Action], Iterable[Suggestion]]

# Each module has a function `plan`, and is loaded only when a request needs it.
_MODULES: dict[str, str] = {
    "mend": "mending",
    "entries": "entries",
    "reword": "rewording",
    "chart": "charts",
    "reshape": "reshapes",
    "require": "requiring",
    "tidy": "tidying",
}


def planner_of(label: str) -> Planner | None:
    recipe = recipes().get(label)
    module = _MODULES.get(recipe.planner) if recipe else None
    return import_module(f"codemend_lsp.suggesting.{module}").plan if module else None
