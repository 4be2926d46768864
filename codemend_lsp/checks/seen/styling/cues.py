"""Gives each series a form of its own: dashes for lines, markers for points, hatching for fills."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from codemend_lsp.checks.seen.editing import Editor
from codemend_lsp.checks.seen.styling.colours import series_calls, set_cycle
from codemend_lsp.facts.figures import Call, Figure
from codemend_lsp.facts.present import present
from codemend_lsp.facts.series import is_a

FORMS: dict[str, Sequence[Any]] = {
    "linestyle": ["-", "--", ":", "-.", (0, (5, 1, 1, 1, 1, 1)), (0, (9, 2))],
    "marker": list("os^DvPX*"),
    "hatch": ["//", "..", "xx", "\\\\", "oo", "--", "++", "||"],
}
_NAMED_DASHES = 4
_STYLED = ("sns.lineplot", "sns.scatterplot", "sns.relplot")


def add_cues(editor: Editor) -> None:
    source = editor.source
    calls = series_calls(source)
    counts = [len(key.entries) for key in source.sight.legends] if source.sight else []
    count = max(counts, default=0) or None
    single: dict[str, list[Call]] = {}
    for call in calls:
        cue = _cue(source.figure, call)
        if cue and not _cue_groups(editor, call, cue, count):
            single.setdefault(cue, []).append(call)
    for cue, own in single.items():
        labelled = [call for call in own if call.argument("label")]
        is_band = cue == "hatch" and len(single) > 1 and all(is_a(c, "areas") for c in own)
        if not is_band:
            _cue_calls(editor, labelled or own, cue, count)
    if not calls:  # another module draws them
        set_cycle(editor, linestyle=FORMS["linestyle"])


def _cue(figure: Figure, call: Call) -> str | None:
    style = present(figure, call, ["linestyle"])
    if is_a(call, "points") or (style and str(style.literal).lower() in ("none", "")):
        return "marker"
    if is_a(call, "lines"):
        return "linestyle"
    fills = ("bars", "histograms", "areas", "pies", "boxes")
    return "hatch" if is_a(call, *fills) else None


def _cue_groups(editor: Editor, call: Call, cue: str, count: int | None) -> bool:
    """For a call that draws several series. False if it draws one."""
    hue, forms = call.argument("hue"), list(FORMS[cue][:count])
    is_table = call.function == "df.plot" and not call.argument("label")
    if hue and call.function in _STYLED:
        editor.write(call, {} if call.argument("style") else {"style": hue.value.text})
    elif hue and call.function == "sns.pointplot":
        editor.write(call, {"markers": str(FORMS["marker"]), "linestyles": str(FORMS[cue])})
    elif is_table and cue == "linestyle":
        if count and count <= _NAMED_DASHES:
            editor.write(call, {"style": str(forms)})
        else:
            set_cycle(editor, linestyle=FORMS[cue])
    elif call.function in ("plt.pie", "plt.stackplot"):
        editor.write(call, {"hatch": str(forms)})
    elif cue == "hatch" and (hue or is_table):
        _hatch_afterwards(editor, call, forms)
    else:
        return bool(hue)
    return True


def _hatch_afterwards(editor: Editor, call: Call, forms: list[str]) -> None:
    """Neither pandas nor seaborn takes a hatch for each series."""
    hatches, series, hatch = map(editor.name, ("hatches", "part", "hatch"))
    parts = {"area": "collections", "pie": "patches"}.get(call.kind, "containers")
    drawn = f"{{ax}}.{parts}" + "[::-1]" * (call.function == "sns.histplot")
    each = f"{series}.boxes" if is_a(call, "boxes") else series
    code = f"{hatches} = {forms}\nfor {series}, {hatch} in zip({drawn}, {hatches}):\n"
    code += f"    plt.setp({each}, hatch={hatch})"
    code += f"\nif {{ax}}.get_legend():\n    for {series}, {hatch} in "
    code += (
        f"zip({{ax}}.get_legend().legend_handles, {hatches}):\n        {series}.set_hatch({hatch})"
    )
    editor.after(call, code)


def _cue_calls(editor: Editor, calls: list[Call], cue: str, count: int | None) -> None:
    """Calls with one label take one form, in whichever panel."""
    figure, forms = editor.source.figure, list(FORMS[cue])
    repeated = [call for call in calls if _repeats(editor, call) is not None]
    given: dict[object, Any] = {}
    for call in calls:
        if call in repeated or len(calls) == 1:
            continue
        label, own = call.argument("label"), present(figure, call, [cue])
        is_own = own and own.literal in forms and own.literal not in given.values()
        free = [form for form in forms if form not in given.values()] or forms
        form = given.setdefault(
            label.value.text if label else call, own.literal if own and is_own else free[0]
        )
        if own or form != "-":
            editor.set(call, **{cue: form})
    left = [form for form in forms if form not in given.values()][:count] or forms
    for number, call in enumerate(repeated):
        name = editor.name(
            f"{cue}{'es' if cue == 'hatch' else 's'}" + f"_{number + 1}" * bool(number)
        )
        editor.before(call, f"{name} = itertools.cycle({left})", _repeats(editor, call))
        editor.write(call, {cue: f"next({name})"})
    is_lone = len(calls) == 1 and not repeated and not calls[0].argument("label")
    if is_lone and cue == "linestyle":  # its data may have several columns
        set_cycle(editor, linestyle=forms)


def _repeats(editor: Editor, call: Call) -> int | None:
    """The depth of the loop or helper function that draws one series at each turn."""
    blocks, panels = call.statement.blocks, call.panel.scope if call.panel else ()
    made = (other.statement.blocks for other in editor.source.named("plt.subplots", "plt.figure"))
    home = next(made, ())
    for depth in reversed(range(len(blocks))):
        block = blocks[depth]
        is_loop = block.kind in ("for", "while") and block not in panels
        is_helper = block.kind == "def" and block in panels and bool(editor.source.figure.uses)
        if block not in home and (is_loop or is_helper):
            return depth
    return None
