"""The edits that the sweep runs: each way of each recipe, and each catalogued keyword."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import groupby, product

import matplotlib as mpl

from codemend_lsp.catalog.cookbook import Recipe, Way, function_of, is_new_plot
from codemend_lsp.catalog.environment import OWN
from codemend_lsp.catalog.habits import QUIET_FILE
from codemend_lsp.catalog.library import catalog
from codemend_lsp.facts.tables import Sources
from codemend_lsp.gallery.examples import examples
from codemend_lsp.planning.action import Action
from codemend_lsp.planning.conditions import calls_named
from codemend_lsp.planning.plans import edit_for
from codemend_lsp.planning.scene import Scene
from codemend_lsp.ranking.labels import PLAIN_MANNERS
from codemend_lsp.rewriting.change import apply_changes
from codemend_lsp.rewriting.unfit import Unfit
from codemend_lsp.script.reader import Reader
from codemend_lsp.script.script import Script
from codemend_lsp.tables.scope import tables_at
from codemend_lsp.understanding.linking import link
from codemend_lsp.understanding.values import Guide, Values
from codemend_lsp.understanding.wish import Wish
from training.evaluation.judging import Outcome, outcome_of
from training.sweep import samples

_ALONG_X = "along x"  # a wish that stands for a line whose place is on that axis


@dataclass(frozen=True)
class Trial:
    name: str
    before: str
    after: str | None  # None for a way that applies to no script
    is_keyword: bool = False

    def fault(self) -> str | None:
        return "applies to no script" if self.after is None else _outcome(self.after).error

    def is_void(self) -> bool:
        """On older libraries a way may be withheld, and a script may raise before any edit."""
        return self.after is None or bool(self.before and _outcome(self.before).error)

    def is_visible(self) -> bool:
        return self.after is not None and _outcome(self.after) != _outcome(self.before)


def _outcome(code: str) -> Outcome:
    with mpl.rc_context({"figure.dpi": 30}):
        return outcome_of(code)


def scene_of(code: str, wish: Wish) -> Scene:
    return _scene(Reader().read(code), wish)


def _scene(script: Script, wish: Wish) -> Scene:
    tables = cache(lambda: tables_at(script, None, Sources()))
    target, wish = link(script, script.figure_at(None), wish, tables)
    guide = Guide("x") if wish.text == _ALONG_X else Guide()
    return Scene(script, target, Values(wish, guide), versions=OWN.versions, tables=tables)


@cache
def _script(name: str) -> Script:
    return Reader().read(samples.scripts()[name])


@cache
def _sample(name: str, marked: str) -> Scene:
    return _scene(_script(name), samples.marked_wish(marked))


def _scenes(recipe: Recipe) -> Iterator[tuple[str, str, Scene]]:
    """Its own examples, then each general wish on each script that it could apply to."""
    for name, marked in samples.examples().get(recipe.name, ()):
        yield name, marked, _sample(name, marked)
    names = [name for name in samples.scripts() if _could_apply(recipe, _sample(name, ""))]
    for marked, name in product(samples.WISHES, names):
        yield name, marked, _sample(name, marked)


def _could_apply(recipe: Recipe, scene: Scene) -> bool:
    if scene.figure is None:
        return is_new_plot(recipe.element) or bool(scene.calls)
    return any(not way.on or calls_named(scene.calls, way.on) for way in recipe.ways)


def _labels(recipe: Recipe) -> list[str]:
    """For a family, its members; for a wildcard, a few of the function's keywords."""
    owner, at, keyword = recipe.name.partition("@")
    if keyword == "*":
        wanted = ("fontstyle", "facecolor", "useOffset", "alpha", "fontsize", "labelsize", "dpi")
        return [f"{owner}@{name}" for name in wanted if catalog().knows(f"{owner}@{name}")][:2]
    members = (member.partition(":")[0] for member in catalog().family(owner) or [owner])
    return [member + at + keyword for member in dict.fromkeys(members)]


def _key(way: Way) -> tuple[object, ...]:
    return way.do, way.when, way.at


def recipe_trials(recipe: Recipe, most: int) -> Iterator[Trial]:
    """Each way on up to `most` scripts, where it is the first that applies."""
    conditions = {o for way in recipe.ways for c in way.when for o in c.lstrip("!").split("|")}
    manners = ["set", *(manner for manner in PLAIN_MANNERS[1:] if manner in conditions)]
    manners += ["'${:,.2f}'"] * ("money" in conditions)
    ways = {(_key(w), w.on): number for number, w in enumerate(recipe.ways, 1) if w.do != "pass"}
    tried: dict[int, set[str]] = {number: set() for number in ways.values()}
    labels = _labels(recipe)
    for name, marked, scene in _scenes(recipe):
        for label, manner in product(labels, manners):
            try:
                edit = edit_for(Action(scene, label, manner))
            except Unfit:
                continue
            number = ways.get((_key(edit.way), edit.way.on)) or ways.get((_key(edit.way), ()))
            if number and name not in tried[number] and len(tried[number]) < most:
                tried[number].add(name)
                before = scene.script.text
                title = f"{recipe.name} way {number} on {name} ({manner}; {marked})"
                yield Trial(title, before, apply_changes(before, edit.changes))
        if all(len(names) >= most for names in tried.values()):
            return
    for number in (number for number, names in tried.items() if not names):
        yield Trial(f"{recipe.name} way {number}", "", None)


def keyword_trials(elements: Iterable[str]) -> Iterator[Trial]:
    """Each with no value stated, on the first kind of its function that accepts it."""
    for element in elements:
        function = function_of(element)
        kinds = catalog().kinds(function) or ("",)
        kind = next((kind for kind in kinds if catalog().parameter(element, kind)), "")
        before = samples.script_calling(function, kind) or samples.scripts()["styled_lines"]
        try:
            edit = edit_for(Action(scene_of(before, Wish("")), element))
        except Unfit:
            continue
        yield Trial(element, before, apply_changes(before, edit.changes), "@" in element)


def example_trials() -> Iterator[Trial]:
    return (Trial(f"example {example.id}", "", example.code) for example in examples())


def record_quiet(elements: Iterable[str]) -> None:
    rows = (
        " ".join([function, *(element.partition("@")[2] for element in own)])
        for function, own in groupby(sorted(elements), function_of)
    )
    heading = "# By function, the keywords that changed no picture. `make sweep` writes this file."
    QUIET_FILE.write_text("\n".join([heading, *rows, ""]), "utf-8")
