"""A text change, and how several are applied."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple


class Change(NamedTuple):
    start: int
    end: int
    text: str


def apply_changes(text: str, changes: Iterable[Change]) -> str:
    """`changes` are in text order and do not overlap."""
    pieces, done = [], 0
    for change in changes:
        pieces += [text[done : change.start], change.text]
        done = change.end
    return "".join([*pieces, text[done:]])


def moved_offset(offset: int, changes: Iterable[Change]) -> int:
    """Where an offset of the old text is in the new one; text inserted there comes after it."""
    return offset + sum(
        len(change.text) - (min(change.end, offset) - change.start)
        for change in changes
        if change.start < offset
    )


def composed(text: str, first: Sequence[Change], second: Sequence[Change]) -> tuple[Change, ...]:
    """One edit of `text` that does `first`, and then `second` on the result."""
    middle = apply_changes(text, first)
    # Each change as a stretch of the middle text, with how much longer it made that.
    stretches, grown = [(c.start, c.end, 0, c) for c in second], 0
    for change in first:
        start, growth = change.start + grown, len(change.text) - (change.end - change.start)
        stretches.append((start, start + len(change.text), growth, Change(start, start, "")))
        grown += growth
    groups: list[list[tuple[int, int, int, Change]]] = []
    reach = -1
    for stretch in sorted(stretches):
        if stretch[0] > reach:
            groups.append([])
        groups[-1].append(stretch)
        reach = max(reach, stretch[1])
    changes, grown, seconds = [], 0, set(second)
    for group in groups:
        start, end = group[0][0], max(stretch[1] for stretch in group)
        later = [Change(c.start - start, c.end - start, c.text) for *_, c in group if c in seconds]
        old_start, grown = start - grown, grown + sum(stretch[2] for stretch in group)
        changes.append(Change(old_start, end - grown, apply_changes(middle[start:end], later)))
    return tuple(change for change in changes if change.text != text[change.start : change.end])


def joined_up(changes: Iterable[Change]) -> tuple[Change, ...]:
    """In text order, with those that touch made one: no client can then mistake their order."""
    joined: list[Change] = []
    for change in sorted(changes, key=lambda change: change[:2]):
        if joined and joined[-1].end == change.start:
            last = joined.pop()
            change = Change(last.start, change.end, last.text + change.text)
        joined.append(change)
    return tuple(joined)
