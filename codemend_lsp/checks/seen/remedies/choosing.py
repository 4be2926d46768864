"""Which remedies there are for a fault, in the order in which they are tried."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain, islice, zip_longest

from codemend_lsp.checks.seen import requirements
from codemend_lsp.checks.seen.editing import Editor
from codemend_lsp.checks.seen.faults import OVERFLOWING, SQUEEZED, Fault, Thing
from codemend_lsp.checks.seen.remedies import data, headings, notes, pies
from codemend_lsp.checks.seen.remedies.layout import LAYOUT, is_stale, layouts, other_engine, zooms
from codemend_lsp.checks.seen.remedies.legends import legend_remedies
from codemend_lsp.checks.seen.remedies.remedy import Case, Remedy
from codemend_lsp.checks.seen.remedies.ticks import tick_remedies
from codemend_lsp.checks.seen.styling import colours, measures
from codemend_lsp.checks.seen.styling.measures import Rule
from codemend_lsp.preview.sight import Legend, Text

TYPE = "type"
COMFORTABLE_TYPE = 8.0
_TRIES = 4  # for one subject, before another's turn


def remedies_for(fault: Fault, case: Case) -> Iterator[Remedy]:
    match fault.name:
        case "text-overlaps":
            return _for_overlap(fault, case)
        case "text-cut-off":
            return _for_cut_off(fault.things[0], case)
        case "legend-on-data":
            return _for_legend(fault.things[0], case)
        case "type-too-small":
            return _for_small_type(fault, case)
        case "data-squashed" | "data-outside-limits":
            return data.scale_remedies(case, fault)
        case "series-hidden":
            return data.uncovering_remedies(case, fault)
        case "colours-alike":
            return iter(
                [Remedy("colours", "give each series its own colour", colours.make_distinct)]
            )
        case "colour-blind-unsafe":
            return _meeting(requirements.ColourblindSafe(), requirements.SecondCue())
        case "too-faint":
            return _meeting(requirements.Contrast())
    return iter(())


def touch_ups(blemish: Fault, case: Case) -> Iterator[Remedy]:
    """Only the gentle ones, as the figure can be read without them."""
    yield from _first_layout(case) if LAYOUT in case.taken else ()
    if blemish.name == SQUEEZED:
        yield from _for_squeeze(case)
    elif isinstance(note := blemish.things[0], Text) and blemish.name == OVERFLOWING:
        has_bars = any((m.kind, m.panel) == ("bars", note.panel) for m in case.now.marks)
        yield from notes.headroom_remedies(case, note) if has_bars else notes.moves(case, note)
    else:
        remedies = islice(remedies_for(blemish, case), 2)
        yield from (remedy for remedy in remedies if remedy.subject != TYPE)


def _meeting(*wanted: requirements.Requirement) -> Iterator[Remedy]:
    for each in wanted:
        yield Remedy("colours", each.title[0].lower() + each.title[1:], _meet, (each,))


def _meet(editor: Editor, requirement: requirements.Requirement) -> None:
    requirement.meet(editor)


def _for_overlap(fault: Fault, case: Case) -> Iterator[Remedy]:
    kinds = {_kind(thing): thing for thing in fault.things}
    things = sorted(kinds.values(), key=lambda thing: not isinstance(thing, Legend))
    texts = [thing for thing in things if isinstance(thing, Text)]
    loose = [text for text in texts if text.role == "note"]
    own = _in_turn(*(_own(thing, case) for thing in things))
    if _is_crowded(case):
        yield from islice(_smaller_type(case), 1)
    if len(things) == 1 or (len(loose) == len(things) and len({t.panel for t in loose}) == 1):
        yield from chain(own, _smaller_type(case))
        return
    if isinstance(things[0], Legend) and things[0].panel is not None:
        yield from islice(_own(things[0], case), _TRIES)
    for text in loose:
        yield from notes.headroom_remedies(case, text)
        yield from islice(_own(text, case), _TRIES)
    for text in texts:
        yield from headings.suptitle_remedies(case.source, text)
        yield from islice(_own(text, case), 2) if headings.is_too_long(case, text) else ()
    yield from _first_layout(case)
    if len({getattr(thing, "panel", None) for thing in things}) == 1:
        yield from chain.from_iterable(headings.label_pads(case.source, text) for text in texts)
    yield from _in_turn(layouts(case), _smaller_type(case), own)


def _kind(thing: Thing) -> object:
    if not isinstance(thing, Text):
        return id(thing)
    return thing.role, thing.panel, thing.align[0] * (thing.role == "title")


def _for_cut_off(thing: Thing, case: Case) -> Iterator[Remedy]:
    if isinstance(thing, Text):
        yield from headings.suptitle_remedies(case.source, thing)
        yield from headings.inward_remedies(case, thing)
        if headings.is_too_long(case, thing):
            yield from islice(_own(thing, case), _TRIES)
        if thing.role == "note":
            yield from notes.headroom_remedies(case, thing)
            yield from islice(_own(thing, case), 1)
        if thing.panel is not None and case.now.panels[thing.panel].kind == "3d":
            yield from _first_layout(case)
            yield from zooms(case, thing.panel)
    if isinstance(thing, Legend) and (thing.panel is None or _is_bulky(thing, case)):
        yield from islice(_own(thing, case), _TRIES)
    yield from _first_layout(case)
    if _is_crowded(case):
        yield from islice(_smaller_type(case), 1)
    kinds = _own(thing, case), _smaller_type(case), other_engine(case)
    yield from _in_turn(layouts(case), *kinds)


def _is_bulky(legend: Legend, case: Case) -> bool:
    """Whether the panel would be crushed by making room for it where it is."""
    page = case.now.box
    is_beside = legend.box.left > case.now.panels[legend.panel or 0].box.right - 5
    return legend.box.height > 0.9 * page.height or legend.box.width > page.width * (
        0.45 if is_beside else 0.95
    )


def _for_legend(legend: Thing, case: Case) -> Iterator[Remedy]:
    if isinstance(legend, Legend) and legend.panel is None:
        yield from islice(layouts(case), 1)
    if _is_crowded(case):
        yield from islice(_smaller_type(case), 1)
    yield from _own(legend, case)


def _for_small_type(fault: Fault, case: Case) -> Iterator[Remedy]:
    largest = max(text.size for text in fault.things if isinstance(text, Text))
    others = sorted(text.size for text in case.now.texts if text.size > largest) or [10]
    # Who complains of small type wants it like the rest; a crowded figure has no room for that.
    like = min(others[len(others) // 2], 10) if case.smallest == COMFORTABLE_TYPE else 0
    raised = max(COMFORTABLE_TYPE, case.smallest, like)
    rule = Rule(max(case.smallest, largest + 0.1), raised=raised)
    yield Remedy(TYPE, "enlarge the small text", measures.set_type, (rule,))
    yield Remedy("override", "enlarge the small text", measures.override_type, (Rule(rule.raised),))


def _for_squeeze(case: Case) -> Iterator[Remedy]:
    """Smaller type, down to a comfortable size; then whatever takes the most room gives some up."""
    yield from islice(_smaller_type(case, COMFORTABLE_TYPE), 1)
    for text in sorted(case.now.texts, key=lambda text: -text.box.width)[:8]:
        if text.role == "ytick" and text.box.width > 0.3 * case.now.box.width:
            yield from islice(tick_remedies(case, text.panel or 0, "y", depth=0.3), 1)
    for text in sorted(case.now.texts, key=lambda text: -text.box.height)[:8]:
        if text.role == "xtick" and text.box.height > 0.25 * case.now.box.height:
            yield from islice(tick_remedies(case, text.panel or 0, "x", depth=0.24), 1)
    for legend in case.now.legends:
        if not any(panel.box.holds(legend.box) for panel in case.now.panels):
            yield from islice(legend_remedies(case, legend), 1)


def _own(thing: Thing, case: Case) -> Iterator[Remedy]:
    """Those that change the thing itself."""
    if isinstance(thing, Legend):
        yield from legend_remedies(case, thing)
    if not isinstance(thing, Text):
        return
    maker = case.source.maker(thing)
    if thing.role.endswith("tick") and thing.panel is not None:
        yield from tick_remedies(case, thing.panel, thing.role[0])
    elif thing.role in headings.ROLES:
        yield from headings.heading_remedies(case, thing)
    elif thing.role == "note" and maker and pies.is_pie(maker):
        yield from pies.pie_remedies(case, thing.panel or 0, maker)
    elif thing.role == "note":
        yield from notes.note_remedies(case, thing)
        yield from headings.heading_remedies(case, thing) if " " in thing.text else ()


def _first_layout(case: Case) -> Iterator[Remedy]:
    """Once there is one, only if the figure's own legend has moved since."""
    taken = case.taken.get(LAYOUT)
    return islice(layouts(case), 1 if taken is None or is_stale(taken, case) else 0)


def _is_crowded(case: Case) -> bool:
    """Several panels, each too small for its type."""
    panels = [case.now.panels[number].box for number in case.source.main_panels]
    cell = case.now.box.width * case.now.box.height / max(len(panels), 1)
    return len(panels) > 1 and TYPE not in case.taken and cell < 230 * _usual_size(case) ** 2


def _usual_size(case: Case) -> float:
    sizes = sorted(text.size for text in case.first.texts) or [10]
    return sizes[len(sizes) // 2]


def _smaller_type(case: Case, least: float = 0) -> Iterator[Remedy]:
    """All text at once. As it sets rcParams, it is only for a script's last figure."""
    script, usual = case.source.script, _usual_size(case)
    is_last = next(script.last_figures(), None) is case.source.figure and not script.cells
    taken = case.taken.get(TYPE)
    for size in (12, 10, 8, 7, 6) if is_last and usual > 6 else ():
        rule = Rule(case.smallest, factor=size / usual)
        if max(least, case.smallest) <= size <= usual * 0.88 and not (
            taken and taken.settings[0].factor <= rule.factor
        ):
            yield Remedy(TYPE, "use smaller type", measures.set_type, (rule,), needs_room=True)


def _in_turn(*kinds: Iterator[Remedy]) -> Iterator[Remedy]:
    return (remedy for turn in zip_longest(*kinds) for remedy in turn if remedy)
