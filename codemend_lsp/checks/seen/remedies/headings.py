"""Titles, axis labels and captions that are longer than their place."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterator

from codemend_lsp.checks.seen.editing import Editor, literal
from codemend_lsp.checks.seen.geometry import centre, letter_width
from codemend_lsp.checks.seen.remedies.remedy import Case, Remedy
from codemend_lsp.checks.seen.source import Source
from codemend_lsp.facts.figures import Argument, Call
from codemend_lsp.preview.sight import Text
from codemend_lsp.rewriting.unfit import Unfit

ROLES = {
    "title": "title",
    "suptitle": "title",
    "xlabel": "x label",
    "ylabel": "y label",
    "zlabel": "z label",
    "figure note": "caption",
}
# Each function's parameter for the words.
WORDS = {
    **dict.fromkeys(["plt.title", "plt.colorbar", "plt.colorbar.set_label"], "label"),
    **dict.fromkeys(["plt.suptitle", "plt.gcf.supxlabel", "plt.gcf.supylabel"], "t"),
    **dict.fromkeys(["plt.figtext", "plt.text"], "s"),
    "plt.xlabel": "xlabel",
    "plt.ylabel": "ylabel",
    "plt.annotate": "text",
}
_EDGE = 5  # points kept free at the picture's edge
_WORD = re.compile(r"(?:\$[^$]*\$|\S)+")


def room_for(case: Case, text: Text) -> float:
    """How long the text may be, where it stands."""
    page, is_upright = case.now.box, 45 < text.angle % 180 < 135
    length = page.height if is_upright else page.width
    at = centre(text.box)[is_upright]
    room = 2 * (min(at, length - at) - _EDGE)
    if not is_upright and text.align[0] != "center":
        room = (length - text.at[0] if text.align[0] == "left" else text.at[0]) - _EDGE
    if text.panel is None:
        return room
    panel = case.now.panels[text.panel]
    side = panel.box.height if is_upright else panel.box.width
    cells = case.cells(panel)[not is_upright]
    if text.role == "title" and text.align[0] == "center":
        beside = [t.width for t in case.texts("title", text.panel) if t.align[0] != "center"]
        room = min([room, *(side - 2 * (width + _EDGE) for width in beside)])
    if cells > 1:
        return min(room, max(side + 12, 0.8 * length / cells))
    is_settled = (
        case.now is not case.first
        or not panel.framed
        or "xtick" not in {t.role for t in case.now.texts}
    )
    return room if is_settled else min(room, side * 1.1)  # a layout may move it


def is_too_long(case: Case, text: Text) -> bool:
    return text.role in ROLES and text.width > room_for(case, text) + _EDGE


def heading_remedies(case: Case, text: Text) -> Iterator[Remedy]:
    source = case.source
    first, call = source.original(text), source.maker(text)
    if not isinstance(first, Text):
        return
    kin = [t for t in case.now.texts if t.role == text.role and source.maker(t) is call]
    kin = kin if call and _words_of(call, text.role) else [text]
    words = [own.text for own in map(source.original, kin) if isinstance(own, Text)]
    room = min(room_for(case, each) for each in kin)
    letter = max(map(letter_width, kin)) * 1.03
    subject = (text.role, call if len(kin) > 1 else text.panel, words[0])
    is_resized = subject in case.taken and case.taken[subject].settings[-2]
    size = first.size if is_resized else text.size
    options = []
    for smaller in case.sizes(size):
        for tighter in (1, 0.85):
            width = _balanced(words, int(room * tighter / letter / smaller))
            lines = max(len(_lines(each, width)) for each in words)
            is_whole = all(_lines(each, width) == each.split("\n") for each in words)
            if (
                max(len(line) for each in words for line in _lines(each, width)) * letter * smaller
                <= room
            ):
                cost = (lines - 1) ** 1.6 + 14 * (1 - smaller / size) * min(1, 10 / size) ** 2
                cost += max(0, 8 - smaller) + 1.5 * (tighter < 1)
                options.append(
                    (cost, None if smaller == size else smaller, None if is_whole else width)
                )
    for _, new_size, wrap in sorted(options, key=lambda option: option[0]):
        if new_size or wrap:
            title = f"{'wrap' if wrap else 'shrink'} the {ROLES.get(text.role, 'note')}"
            settings = (text.role, text.panel, first.text, call, new_size, wrap)
            yield Remedy(subject, title, _write, settings, bool(wrap), bool(new_size))


def _lines(text: str, width: int) -> list[str]:
    """Like `textwrap`, but it keeps formulas and the writer's own line breaks."""
    lines: list[str] = []
    for paragraph in text.split("\n"):
        lines.append("")
        for word in _WORD.findall(paragraph):
            if lines[-1] and len(lines[-1]) + 1 + len(word) > width:
                lines.append("")
            lines[-1] = f"{lines[-1]} {word}".lstrip()
    return lines


def _balanced(texts: list[str], most: int) -> int:
    """The narrowest width that needs no more lines, so that the last line is no lone word."""
    longest = max(len(word) for text in texts for word in _WORD.findall(text))
    count = sum(len(_lines(text, most)) for text in texts)
    widths = range(longest, most + 1)
    return next((w for w in widths if sum(len(_lines(t, w)) for t in texts) == count), longest)


def _words_of(call: Call, role: str) -> Argument | None:
    """Also in `ax.set(title=...)` and `df.plot(title=...)`."""
    return call.argument(WORDS.get(call.function, role))


def _write(
    editor: Editor,
    role: str,
    panel: int | None,
    text: str,
    call: Call | None,
    size: float | None,
    wrap: int | None,
) -> None:
    words = call and _words_of(call, role)
    if wrap and call and words:
        editor.write(call, {words.name: _wrapped(words, text, wrap)})
    elif wrap:
        _on_artist(
            editor, role, panel, f"{{text}}.set_text(textwrap.fill({{text}}.get_text(), {wrap}))"
        )
    if size and call and call.function in WORDS and call.function != "plt.colorbar":
        editor.set(call, fontsize=size)
    elif size:
        _on_artist(editor, role, panel, f"{{text}}.set_fontsize({literal(size)})")


def _wrapped(words: Argument, text: str, width: int) -> str:
    if words.value.literal == text and not words.value.origin:
        return repr("\n".join(_lines(text, width)))
    if "$" in text and textwrap.wrap(text, width) != _lines(text, width):
        raise Unfit
    return f"textwrap.fill({words.value.text}, {width})"


def _on_artist(editor: Editor, role: str, panel: int | None, code: str) -> None:
    """For words that pandas or seaborn wrote."""
    if panel is None or role == "note":
        raise Unfit
    artist = "{ax}.title" if role == "title" else f"{{ax}}.{role[0]}axis.label"
    editor.on_panel(panel, code.replace("{text}", artist))


def label_pads(source: Source, text: Text) -> Iterator[Remedy]:
    """For a label that a layout does not keep clear of its neighbours, as on polar and 3D axes."""
    if text.panel is not None and text.role in ("title", "xlabel", "ylabel", "zlabel"):
        for pad in (14, 24):
            settings = (text.role, text.panel, source.maker(text), pad)
            title = f"move the {ROLES[text.role]} out"
            yield Remedy(("pad", text.role, text.panel), title, _pad, settings, needs_room=True)


def _pad(editor: Editor, role: str, panel: int, call: Call | None, pad: int) -> None:
    if call and call.function == f"plt.{role}":
        editor.set(call, **{"pad" if role == "title" else "labelpad": pad})
    elif role == "title":
        editor.on_panel(panel, f"{{ax}}.set_title({{ax}}.get_title(), pad={pad})")
    else:
        editor.on_panel(panel, f"{{ax}}.{role[0]}axis.labelpad = {pad}")


def suptitle_remedies(source: Source, text: Text) -> Iterator[Remedy]:
    """A title that was put at a height of its own is left out of every layout."""
    call = source.maker(text)
    if call and call.function in WORDS and call.argument("y") and text.role != "figure note":
        yield Remedy(("height", call), "let the layout place the title", _unplace, (call,), True)


def inward_remedies(case: Case, text: Text) -> Iterator[Remedy]:
    """For a caption at or beyond the edge of the figure, which no layout moves."""
    call, page, box = case.source.maker(text), case.now.box, text.box
    if text.role != "figure note" or not (call and call.argument("x") and call.argument("y")):
        return
    place: dict[str, object] = {}
    if box.bottom < 0 or box.top > page.top:
        is_low = box.bottom < 0
        place |= {"y": 0.01 if is_low else 0.99, "verticalalignment": "bottom" if is_low else "top"}
    if (box.left < 0 or box.right > page.right) and box.width < page.width - 2 * _EDGE:
        is_left = box.left < 0
        side = "left" if is_left else "right"
        place |= {"x": 0.01 if is_left else 0.99, "horizontalalignment": side}
    if place:
        settings = (call, tuple(place.items()))
        yield Remedy(("place", call), "move the caption inside", _place, settings, True)


def _place(editor: Editor, call: Call, place: tuple[tuple[str, object], ...]) -> None:
    editor.set(call, **dict(place))


def _unplace(editor: Editor, call: Call) -> None:
    editor.set(call, y=None)
