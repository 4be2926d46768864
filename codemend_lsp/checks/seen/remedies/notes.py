"""Texts among the data: values on bars and in cells, names beside points, and remarks."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from codemend_lsp.checks.seen.editing import Editor, literal
from codemend_lsp.checks.seen.faults import free_texts
from codemend_lsp.checks.seen.geometry import as_text, collide, collisions, graze, redrawn
from codemend_lsp.checks.seen.remedies.remedy import Case, Remedy
from codemend_lsp.facts.figures import Call
from codemend_lsp.preview.sight import Box, Text
from codemend_lsp.rewriting.unfit import Unfit
from codemend_lsp.syntax.basics import Span

_MOST_MOVED = 60
_NEAR = 9  # points; a note that is further from its place gets a line to it
_DIRECTIONS = [(1, 1), (1, -1), (-1, 1), (-1, -1), (0, 1), (0, -1), (1, 0), (-1, 0)]

Offsets = tuple[tuple[str, tuple[int, int]], ...]


def note_remedies(case: Case, note: Text) -> Iterator[Remedy]:
    """For all the notes of one function in the panel, which should go on looking alike."""
    source, panel = case.source, note.panel
    if panel is None:
        return
    maker = source.maker(note)
    kin = [t for t in case.texts("note", panel) if _function(source.maker(t)) == _function(maker)]
    calls = tuple(dict.fromkeys(map(source.maker, kin)))
    others = [text for text in free_texts(case.now) if not any(text is own for own in kin)]
    others += [as_text(legend.box, note) for legend in case.now.legends]
    loose = [text for text in others if text.role == "note" or len(kin) < 3]
    kinds = {mark.kind for mark in case.now.marks if mark.panel == panel}
    is_value = len(kin) > 2 and ("bars" in kinds or _function(maker) == "sns.heatmap")
    is_value = is_value or ("image" in kinds and len(kin) > 8)
    subject = ("notes", panel, _function(maker))
    slack, size = graze(case.now), max(text.size for text in kin)
    first = source.original(note)
    options: list[tuple[float, Remedy]] = []
    for smaller in case.sizes(size):
        cost = 6 * (1 - smaller / size) + 0.6 * max(0, min(size, 8) - smaller)
        new = None if isinstance(first, Text) and smaller == first.size else smaller
        for angle in (None, 90) if is_value and not note.angle else (None,):
            texts = [redrawn(text, min(smaller, text.size), angle) for text in kin]
            turned = angle or (90 if subject in case.taken and note.angle == 90 else None)
            strays = any(not case.now.box.holds(text.box) for text in texts)
            strays = strays or any(collide(t, o, slack) for t in texts[:9] for o in loose)
            for gap, dearer in ((0, 6 * strays), (slack, 3 + 6 * strays)):
                if (smaller < size or angle) and not any(collisions(texts, gap)):
                    title = f"{'turn' if angle else 'shrink'} the labels"
                    room = _headroom(case, texts, panel)
                    remedy = Remedy(
                        subject,
                        title,
                        _restyle,
                        (panel, calls, new, turned, room),
                        resizes=bool(new),
                    )
                    options.append(
                        (cost + dearer + 2.5 * bool(angle) * (1 + ("bars" not in kinds)), remedy)
                    )
                    break
        is_movable = _function(maker) in ("plt.annotate", "plt.text") and len(kin) <= _MOST_MOVED
        if is_movable and (smaller == size or smaller <= 8):
            texts = [redrawn(text, min(smaller, text.size)) for text in kin]
            if moved := _spread(texts, others, case.now.panels[panel].box, case.now.box):
                far = sum(_distance(text) > _NEAR for text in moved) / len(moved)
                offsets = tuple((call, _offsets(case, moved, call)) for call in calls if call)
                is_far = far > 0 and _distance(max(kin, key=_distance)) <= _NEAR
                is_far = is_far or (subject in case.taken and far > 0)
                remedy = Remedy(
                    subject,
                    "move the labels apart",
                    _move,
                    (offsets, new, is_far),
                    needs_room=not all(case.now.box.holds(text.box) for text in moved),
                    resizes=bool(new),
                )
                options.append((cost + 1.5 + 4 * far + 4 * is_value, remedy))
    yield from (remedy for _, remedy in sorted(options, key=lambda option: option[0]))


def moves(case: Case, note: Text) -> Iterator[Remedy]:
    return islice((each for each in note_remedies(case, note) if each.write is _move), 1)


def headroom_remedies(case: Case, note: Text) -> Iterator[Remedy]:
    """For values that stand on top of their bars, and reach out of the panel."""
    if note.panel is not None and (
        room := _headroom(case, case.texts("note", note.panel), note.panel)
    ):
        yield Remedy(("room", note.panel), "leave room for the labels", _widen, (note.panel, room))


def _function(call: Call | None) -> str:
    return call.function if call else ""


def _headroom(case: Case, texts: Sequence[Text], number: int) -> tuple[str, float] | None:
    """The axis whose margin must grow for the texts to lie inside their panel, and that margin."""
    panel = case.now.panels[number]
    # Only bars keep their base, so that the margin grows on one side alone.
    has_bars = any((mark.kind, mark.panel) == ("bars", number) for mark in case.now.marks)
    for name, axis, low, high in (("y", panel.y, 1, 3), ("x", panel.x, 0, 2)):
        length = panel.box[high] - panel.box[low]
        beyond = [t for t in texts if t.box[high] > panel.box[high] > t.anchor[low]]
        if beyond and not axis.limited and panel.kind == "plain" and panel.framed:
            share = max(text.box[high] - text.anchor[low] + 3 for text in beyond) / length
            if share < (0.4 if has_bars else 0.15):
                return name, math.ceil(20 * share / (1 - share)) / 20
    return None


def _widen(editor: Editor, panel: int, room: tuple[str, float]) -> None:
    margin = f"margins({room[0]}={room[1]:g})"
    editor.on_panel(panel, f"{{ax}}.{margin}", f"plt.{margin}")


def _restyle(
    editor: Editor,
    panel: int,
    calls: Sequence[Call | None],
    size: float | None,
    angle: int | None,
    room: tuple[str, float] | None,
) -> None:
    settings = {key: value for key, value in (("fontsize", size), ("rotation", angle)) if value}
    for call in calls:
        if call and call.function == "sns.heatmap":
            editor.write(call, {"annot_kws": {k: literal(v) for k, v in settings.items()}})
        elif call and call.function in ("plt.text", "plt.annotate", "plt.bar_label", "plt.clabel"):
            editor.set(call, **settings)
        else:  # another module wrote them
            arguments = ", ".join(f"{key}={literal(value)}" for key, value in settings.items())
            editor.on_panel(panel, f"plt.setp({{ax}}.texts, {arguments})")
    if room:
        _widen(editor, panel, room)


def _distance(text: Text) -> float:
    """From what it annotates to its nearest edge."""
    (x, y), box = text.anchor, text.box
    return math.hypot(max(box.left - x, x - box.right, 0), max(box.bottom - y, y - box.top, 0))


def _spread(texts: list[Text], others: list[Text], panel: Box, page: Box) -> list[Text] | None:
    """Each text that is in trouble takes the nearest free place around its anchor."""
    if len(texts) > 2 and all(text.anchor[0] > panel.right - panel.width / 10 for text in texts):
        return _stacked(texts, panel)
    dots = [as_text(Box(*t.anchor, *t.anchor).padded(2), t) for t in texts]
    troubled = {id(t) for pair in collisions([*texts, *others], 0.5) for t in pair}
    troubled |= {id(text) for text in texts if not page.holds(text.box) or _crosses(text, panel)}
    placed = [text for text in texts if id(text) not in troubled]
    result = {id(text): text for text in placed}
    for text in texts:
        if id(text) in troubled:
            near = [t for t in (*placed, *others) if t.box.padded(80 + text.width).meets(text.box)]
            for spot in _spots(text):
                is_astray = spot is text and not _crosses(text, panel)
                room = page.padded(-2) if is_astray else panel
                blocking = near if spot is text else near + dots
                if room.holds(spot.box) and not any(
                    spot.box.meets(other.box) and collide(spot, other, 0.2) for other in blocking
                ):
                    break
            else:
                return None
            placed.append(result.setdefault(id(text), spot))
    moved = [result[id(text)] for text in texts]
    return moved if any(id(text) in troubled for text in texts) else None


def _stacked(texts: list[Text], panel: Box) -> list[Text] | None:
    """Names at the ends of lines stay beside the panel and in their order, and part up and down."""
    ordered = sorted(texts, key=lambda text: text.anchor[1])
    step = 1.05 * max(text.height for text in texts)
    if step * len(texts) > panel.height or not any(collisions(texts, 0.5)):
        return None
    heights = [text.anchor[1] for text in ordered]
    for _ in range(20 * len(texts)):
        for lower in range(len(texts) - 1):
            lack = max(0, step - (heights[lower + 1] - heights[lower])) / 2
            heights[lower] = max(heights[lower] - lack, panel.bottom)
            heights[lower + 1] = min(heights[lower + 1] + lack, panel.top - step / 2)
    places = {id(text): height for text, height in zip(ordered, heights, strict=True)}
    return [redrawn(text, at=(text.anchor[0] + 3, places[id(text)])) for text in texts]


def _crosses(text: Text, panel: Box) -> bool:
    """Whether it names something inside the panel, and runs through the frame."""
    return panel.padded(-2).holds(Box(*text.anchor, *text.anchor)) and not panel.holds(text.box)


def _spots(text: Text) -> Iterator[Text]:
    yield text
    (x, y), box = text.anchor, text.box
    least = max(3.0, _distance(text) * 0.6)
    for gap in (least, least + 5, least + 12, least + 20, least + 30, least + 42):
        for across, up in _DIRECTIONS:
            step = gap * (0.75 if across and up else 1.2)
            left = x + across * step - box.width * (1 - across) / 2
            bottom = y + up * step - box.height * (1 - up) / 2
            yield redrawn(text, at=(text.at[0] + left - box.left, text.at[1] + bottom - box.bottom))


def _offsets(case: Case, moved: Sequence[Text], call: Call) -> Offsets:
    return tuple(
        (text.text, (round(text.at[0] - text.anchor[0]), round(text.at[1] - text.anchor[1])))
        for text in moved
        if case.source.maker(text) is call
    )


def _move(
    editor: Editor, moves: Sequence[tuple[Call, Offsets]], size: float | None, is_far: bool
) -> None:
    for call, offsets in moves:
        if size:
            editor.set(call, fontsize=size)
        first = editor.source.sight.texts if editor.source.sight else []
        old = {
            (t.text, (round(t.at[0] - t.anchor[0]), round(t.at[1] - t.anchor[1]))) for t in first
        }
        if set(offsets) <= old:
            continue
        words = call.argument("text") or call.argument("s")
        if words is None:
            raise Unfit
        usual = Counter(offset for _, offset in offsets).most_common(1)[0][0]
        place = literal(usual)
        if own := {text: offset for text, offset in offsets if offset != usual}:
            name, key = editor.name("offsets"), words.value.text
            entries = "".join(f"    {text!r}: {offset},\n" for text, offset in own.items())
            loops = [n for n, b in enumerate(call.statement.blocks) if b.kind in ("for", "while")]
            editor.before(call, f"{name} = {{\n{entries}}}", loops[-1] if loops else None)
            is_number = not key.startswith(("f'", 'f"', "str(")) and not any(
                map(str.isalpha, offsets[0][0])
            )
            place = f"{name}.get({f'str({key})' if is_number else key}, {place})"
        if call.function == "plt.text":
            _as_annotation(editor, call)
        editor.write(call, {"xytext": place, "textcoords": "'offset points'"})
        if is_far and not call.argument("arrowprops"):
            editor.write(call, {"arrowprops": "dict(arrowstyle='-', linewidth=0.5, shrinkA=0)"})


def _as_annotation(editor: Editor, call: Call) -> None:
    """Only `annotate` can stand some points away from a place in the data."""
    x, y, words = call.arguments[:3] if len(call.arguments) > 2 else (None,) * 3
    if not (x and y and words) or words.keyword or call.argument("fontdict"):
        raise Unfit
    editor.replace(call.callee, "annotate")
    code = f"{words.value.text}, ({x.value.text}, {y.value.text})"
    editor.replace(Span(x.span.start, words.span.end), code)
    if transform := call.argument("transform"):
        editor.replace(Span(transform.span.start, transform.value.span.start), "xycoords=")
