"""Recolours series where the script chooses their colours: a literal, a palette or the cycle."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from typing import Any, NamedTuple

from codemend_lsp.checks.seen import vision
from codemend_lsp.checks.seen.editing import Editor, defaults_in
from codemend_lsp.checks.seen.source import Source
from codemend_lsp.checks.seen.styling.flows import literals_of
from codemend_lsp.checks.seen.styling.settings import Setting, settings_of
from codemend_lsp.facts.figures import Call
from codemend_lsp.facts.present import shorthand_of
from codemend_lsp.facts.series import is_a, role_of
from codemend_lsp.rewriting.unfit import Unfit
from codemend_lsp.syntax.basics import Span
from codemend_lsp.syntax.tree import called, literal
from codemend_lsp.understanding.colours import rgb_of, shaded

CYCLE = "axes.prop_cycle"
# Their lightness only rises, so they can be read in grey and by everybody.
EVEN_COLORMAPS = (
    "viridis cividis plasma magma inferno gray Greys Blues Greens Reds mako rocket".split()
)
SAFE_DIVERGING = "RdBu coolwarm bwr seismic PuOr BrBG vlag RdYlBu".split()
_RED_AND_GREEN = ("RdYlGn", "Spectral", "PiYG")
_MAIN = ("color", "c", "colors", "facecolor", "palette")
_LOOKUP = re.compile(
    r"\[?(?P<table>\w+)(?:\[(?P<key>[^'\"]+?)\]|\.get\(.+?\))(?: for .+\])?"
    r"|.+\.map\((?P<mapped>\w+)\)"
)
_INDEX = re.compile(r"(?:\d+|[ijkn]|i?dx|index)(?: ?%.+)?")
_FIELDS = ("images", "contours", "surfaces")


class Paint(NamedTuple):
    """A colour that the script spells out."""

    colour: str  # as `#rrggbb`
    call: Call
    span: Span | None  # None where it is a letter of a format such as "r--"
    is_main: bool  # of a series, and not of its edge or of a text


def series_calls(source: Source) -> list[Call]:
    return [call for call in source.calls if role_of(call) == "draw" and not is_a(call, *_FIELDS)]


def _code(name: object) -> str | None:
    if isinstance(name, str) and name[:1] == "C" and name[1:].isdigit():
        return vision.DEFAULT_CYCLE[int(name[1:]) % 10]
    return vision.blended(name, name) if isinstance(name, str) and rgb_of(name) else None


def _colour_settings(source: Source) -> Iterator[Setting]:
    for setting in settings_of(source.calls):
        is_colour = setting.name in _MAIN or setting.name.endswith(("color", "colors"))
        if is_colour and not setting.call.function.endswith("set_facecolor"):
            yield setting


def paints_of(source: Source) -> list[Paint]:
    series, found = series_calls(source), []
    for setting in _colour_settings(source):
        is_main = setting.call in series and setting.name in _MAIN
        for span, name in literals_of(source.script, setting.value) or ():
            if colour := _code(name):
                found.append(Paint(colour, setting.call, span, is_main))
    for call in series:
        parts = (shorthand_of(call) or (None, {}))[1]
        if not call.argument("color") and (colour := _code(parts.get("color"))):
            found.append(Paint(colour, call, None, True))
    return found


def _repaint(editor: Editor, paint: Paint, colour: str) -> None:
    if paint.span:
        editor.replace(paint.span, repr(colour))
    else:
        editor.set(paint.call, color=colour)


def set_cycle(editor: Editor, **properties: Sequence[Any]) -> None:
    """Keeps what the script's own cycle says of other properties."""
    source, old = editor.source, {}
    for key, _, argument in defaults_in(source.script, source.figure.span.end):
        at = argument.value.span
        made = source.script.tree_around([at.start]).call_at(at) if key == CYCLE else None
        if made and called(made) == "cycler":
            lists = {keyword.arg or "": literal(keyword.value) for keyword in made.keywords}
            old = {name: items for name, items in lists.items() if isinstance(items, list)}
    every: dict[str, Sequence[Any]] = {
        "color": [f"tab:{name}" for name in "blue orange green red purple brown".split()]
    }
    every.update(old, **properties)
    count = len(every["color"])
    parts = [f"{name}={list(islice(cycle(items), count))}" for name, items in every.items()]
    inner = (
        "\n" + "".join(f"    {part},\n" for part in parts) if count * len(parts) > 4 else parts[0]
    )
    editor.default(CYCLE, f"plt.cycler({inner})")


def use_palette(editor: Editor, palette: Sequence[str], colormaps: Sequence[str]) -> None:
    """Greys stay, as they already differ from every colour. So do the `colormaps`."""
    source = editor.source
    paints, series = paints_of(source), series_calls(source)
    main = dict.fromkeys(p.colour for p in paints if p.is_main and not vision.is_neutral(p.colour))
    if len(main) > len(palette):
        raise Unfit
    free, new = list(palette[: len(main)]), {}
    for old, colour in sorted(
        ((a, b) for a in main for b in free), key=lambda p: vision.difference(*p)
    ):
        if old not in new and colour in free:
            new[old] = colour
            free.remove(colour)
    for paint in paints:
        if new.get(paint.colour, paint.colour).lower() != paint.colour:
            _repaint(editor, paint, new[paint.colour])
    painted = {paint.call for paint in paints if paint.is_main}
    painted |= _rebind_tables(editor, palette[len(main) :] or palette)
    rest = [call for call in series if call not in painted and not _is_mapped(call)]
    for call in rest:
        _to_cycle(editor, call)
    if rest or not any(role_of(call) == "draw" for call in source.calls):
        count = (
            max((len(key.entries) for key in source.sight.legends), default=0)
            if source.sight
            else 0
        )
        set_cycle(editor, color=list(palette[len(main) :] or palette)[: count or None])
    _set_colormaps(editor, colormaps)


def give_colours(editor: Editor, colours: Sequence[str]) -> None:
    """To the series in turn."""
    source = editor.source
    paints, calls = paints_of(source), series_calls(source)
    spelt = dict.fromkeys(paint.colour for paint in paints if paint.is_main)
    if _rebind_tables(editor, colours):
        return
    if len(spelt) == len(colours):
        new = dict(zip(spelt, colours, strict=True))
        for paint in (paint for paint in paints if paint.colour in new):
            _repaint(editor, paint, new[paint.colour])
        return
    labelled = [call for call in calls if call.argument("label")]
    by_name: dict[object, str] = {}
    for call in labelled or calls:
        label, is_alone = call.argument("label"), len(labelled or calls) == 1
        if call.argument("hue"):
            editor.set(call, palette=list(colours))
        elif call.function in ("plt.pie", "plt.stackplot") or call.kind == "pie":
            editor.set(call, colors=list(colours))
        elif _is_repeated(call) or (is_alone and call.function == "plt.plot"):
            editor.set(call, color=None)
            set_cycle(editor, color=list(colours))
        elif is_alone or (call.function == "df.plot" and not call.argument("y") and not label):
            editor.set(call, color=list(colours))
        else:
            turn = colours[len(by_name) % len(colours)]
            editor.set(call, color=by_name.setdefault(label.value.text if label else call, turn))


def _rebind_tables(editor: Editor, palette: Sequence[str]) -> set[Call]:
    """Colours looked up in a table that is imported or worked out: the table gets new ones.

    Gives the calls that read one.
    """
    script, readers = editor.source.script, dict[str, list[Call]]()
    lists = set()
    for setting in _colour_settings(editor.source):
        found = _LOOKUP.fullmatch(setting.value.text)
        name = found and (found["table"] or found["mapped"])
        is_table = name and (setting.name != "c" or re.search("colo|pal", name.lower()))
        if found and name and is_table and literals_of(script, setting.value) is None:
            readers.setdefault(name, []).append(setting.call)
            lists |= {name} if _INDEX.fullmatch(found["key"] or "") else set()
    for name, (first, *_) in readers.items():
        blocks = first.statement.blocks
        is_local = any(variable.name == name for variable in script.variables(first.span.start))
        loop = next((n for n, block in enumerate(blocks) if block.kind != "def"), None)
        new = (
            str(list(palette)) if name in lists else f"{name} | dict(zip({name}, {list(palette)}))"
        )
        editor.before(first, f"{name} = {new}", loop if is_local else 0)
    return {call for calls in readers.values() for call in calls}


def _is_mapped(call: Call) -> bool:
    return bool(call.argument("cmap") or (call.function == "plt.scatter" and call.argument("c")))


def _to_cycle(editor: Editor, call: Call) -> None:
    """Drops a palette, or colours that the script works out."""
    names = ("palette", "colormap", "colors", *["color"] * _is_repeated(call))
    editor.set(call, **{name: None for name in names if call.argument(name)})


def _is_repeated(call: Call) -> bool:
    return any(block.kind in ("for", "while") for block in call.statement.blocks)


def _set_colormaps(editor: Editor, good: Sequence[str]) -> None:
    for call in editor.source.calls:
        if colormap := call.argument("cmap"):
            name = colormap.value.literal
            name = name if isinstance(name, str) else colormap.value.text.rpartition(".")[2]
            stem = name.removesuffix("_r")
            if stem not in good:
                is_diverging = stem in _RED_AND_GREEN and "RdBu" in good
                editor.set(call, cmap="RdBu" + name[len(stem) :] if is_diverging else "viridis")


def make_distinct(editor: Editor) -> None:
    """A colour that repeats an earlier one gives way to the furthest of the usual ones."""
    source = editor.source
    paints = list({p.span or p.call: p for p in paints_of(source) if p.is_main}.values())
    used: list[str] = []
    for paint in paints:
        is_alone = sum(other.call is paint.call for other in paints) == 1
        if is_alone and _is_repeated(paint.call) and paint.call.argument("label"):
            editor.set(paint.call, color=None)
        elif any(vision.difference(paint.colour, other) < 25 for other in used):
            used.append(_furthest([*used, *(other.colour for other in paints)]))
            _repaint(editor, paint, used[-1])
        else:
            used.append(paint.colour)
    painted = {paint.call for paint in paints}
    rest = [call for call in series_calls(source) if call not in painted and not _is_mapped(call)]
    for call in rest:
        _to_cycle(editor, call)
    counts = (
        [len(key.entries) for key in source.sight.legends] if source.sight else [20 * bool(rest)]
    )
    if max(counts, default=0) > len(vision.DEFAULT_CYCLE):
        editor.default(
            CYCLE, "plt.cycler(color=plt.cm.tab20.colors[::2] + plt.cm.tab20.colors[1::2])"
        )


def _furthest(used: Sequence[str]) -> str:
    def distance(colour: str) -> float:
        return min((vision.difference(colour, other) for other in used), default=0)

    return max(vision.DEFAULT_CYCLE, key=distance)


def raise_contrast(editor: Editor, least: float) -> None:
    """Pale colours keep their hue. One that has hardly any takes a colour of its own."""
    source = editor.source
    ground = _background(source)
    paints = [paint for paint in paints_of(source) if paint.is_main or _is_text(paint.call)]
    for paint in paints:
        if vision.contrast(paint.colour, ground) >= (min(least, 3) if paint.is_main else least):
            continue
        darker = vision.lightness(ground) > 50
        shades = (shaded(paint.colour, darker, step / 20) or "" for step in range(1, 21))
        new = next(shade for shade in shades if vision.contrast(shade, ground) >= min(least, 4.5))
        if paint.is_main and vision.difference(paint.colour, ground) < 8:
            new = _furthest([ground, *(other.colour for other in paints)])
        _repaint(editor, paint, new)
    for setting in settings_of(series_calls(source)):
        alpha = setting.value.literal
        is_line = is_a(setting.call, "lines")
        if setting.path == ("alpha",) and isinstance(alpha, float) and alpha < 0.15 + 0.2 * is_line:
            setting.write(editor, "0.8" if is_line else "0.5")


def _is_text(call: Call) -> bool:
    names = ("title", "label", "ticks", "tick_params", "text", "annotate")
    return call.function.endswith(names) and call.function != "plt.bar_label"


def _background(source: Source) -> str:
    if source.sight:
        return source.sight.panels[0].background if source.sight.panels else source.sight.background
    calls = source.named("plt.gca.set_facecolor")
    own = _code(calls[-1].arguments[0].value.literal) if calls and calls[-1].arguments else None
    styles = (a.value.literal for call in source.script.style_calls for a in call.arguments)
    return own or ("#000000" if "dark_background" in list(styles) else "#ffffff")


def one_palette(editor: Editor) -> None:
    """Ties each colour to the name of its series, whichever panel draws that first."""
    source = editor.source
    calls, paints = series_calls(source), paints_of(source)
    by_hue = [call for call in calls if call.argument("hue")]
    labelled = [(call, given.value) for call in calls if (given := call.argument("label"))]
    name = editor.name("colors")
    if by_hue:
        _palette_of_hues(editor, by_hue, name)
        return
    if labelled and all(isinstance(v.literal, str) and not _is_repeated(c) for c, v in labelled):
        chosen: dict[str, str] = {}
        for call, label in labelled:
            own = next((p for p in paints if p.call is call and p.is_main), None)
            spelt = own and (editor.draft.source(own.span) if own.span else repr(own.colour))
            is_taken = not spelt or spelt in chosen.values()
            free = next(f"'C{n}'" for n in range(99) if f"'C{n}'" not in chosen.values())
            colour = chosen.setdefault(label.literal, free if is_taken else str(spelt))
            editor.write(call, {"color": colour})
        return

    def colour_of(key: str) -> str:
        return f"{name}.setdefault({key}, f'C{{len({name})}}')"

    keyed = [(call, "color", colour_of(label.text)) for call, label in labelled]
    for call in calls if not labelled else ():
        if names := _categories(call):
            each = editor.name("name")
            keyword = "colors" if is_a(call, "pies") or "stack" in call.function else "color"
            keyed.append((call, keyword, f"[{colour_of(each)} for {each} in {names}]"))
    if not keyed:
        raise Unfit
    editor.before(keyed[0][0], f"{name} = {{}}  # by name, so that the panels agree", 0)
    for call, keyword, code in keyed:
        editor.write(call, {keyword: code})


def _categories(call: Call) -> str | None:
    """The names of what one call draws in several colours."""
    if call.function == "df.plot":
        columns = call.argument("y")
        table = (call.receiver or "").removesuffix(".plot")
        whole = f"{table}.{'index' if call.kind == 'pie' else 'columns'}"
        return columns.value.text if columns and columns.value.items else whole
    names = call.argument("labels") or (is_a(call, "bars") and call.arguments[0])
    return names.value.text if names else None


def _palette_of_hues(editor: Editor, calls: Sequence[Call], name: str) -> None:
    script, first = editor.source.script, calls[0]
    hue = first.argument("hue")
    assert hue
    loop = next((b for b in first.statement.blocks if b.kind in ("for", "while")), None)
    known = [v.name for v in script.variables((loop or first).span.start - 1) if v.kind == "table"]
    wholes = []
    for call in calls:
        data = call.argument("data")
        nodes = ast.walk(ast.parse(f"({data.value.text})")) if data else ()
        used = [node.id for node in nodes if isinstance(node, ast.Name) and node.id in known]
        wholes += used[:1] or known[:1]
    if not wholes or not isinstance(hue.value.literal, str):
        raise Unfit
    groups = " | ".join(
        f"set({table}[{hue.value.text}].dropna())" for table in dict.fromkeys(wholes)
    )
    depth = first.statement.blocks.index(loop) if loop else None
    editor.before(
        first, f"{name} = dict(zip(sorted({groups}), sns.color_palette(n_colors=20)))", depth
    )
    for call in calls:
        if (own := call.argument("hue")) and own.value.literal == hue.value.literal:
            editor.write(call, {"palette": name})
