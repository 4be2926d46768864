"""Sets a call's arguments where the script keeps them: in place, a variable or a dictionary."""

from __future__ import annotations

import ast
import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any, TypeAlias

from codemend_lsp.catalog.habits import function_habit, keyword_habit
from codemend_lsp.catalog.library import catalog
from codemend_lsp.catalog.shorthand import fits_shorthand
from codemend_lsp.facts.figures import Argument, Call, Figure, Value
from codemend_lsp.facts.overrides import later_setting, later_setting_of_part
from codemend_lsp.facts.present import argument_for, entries_of, shorthand_of
from codemend_lsp.rewriting.brackets import rewrite_items
from codemend_lsp.rewriting.change import Change, apply_changes
from codemend_lsp.rewriting.draft import LONGEST_CODE, Draft
from codemend_lsp.rewriting.unfit import Unfit
from codemend_lsp.syntax.basics import UNKNOWN, Span
from codemend_lsp.syntax.masking import python_tree

# Source text, the keys of a dictionary, or None to remove the argument.
New: TypeAlias = "str | Mapping[str, New] | None"
_THICKNESS = {"plt.bar": "width", "plt.barh": "height"}


@lru_cache(maxsize=1024)
def literal_of(source: str) -> Any:
    try:
        return ast.literal_eval(source)
    except (ValueError, SyntaxError, TypeError):
        return UNKNOWN


def spelt(new: New) -> str:
    if isinstance(new, Mapping):
        pairs = (f"{key}={spelt(value)}" for key, value in new.items() if value is not None)
        return f"dict({', '.join(pairs)})"
    return str(new)


def same_value(value: Value, source: str) -> bool:
    new = literal_of(source)
    if new is UNKNOWN or value.literal is UNKNOWN:
        return "".join(value.text.split()) == "".join(source.split())
    return bool(new == value.literal) and isinstance(new, bool) == isinstance(value.literal, bool)


class CallEditor:
    """`together` are the calls that take the same change, so may have it in what they share."""

    def __init__(
        self, draft: Draft, figure: Figure | None, call: Call, together: Sequence[Call] = ()
    ) -> None:
        self._draft, self._figure, self._call, self._together = draft, figure, call, together
        self._function = catalog().function(call.function, call.kind)
        self._removed: list[Argument] = []
        self._added: list[str] = []
        self._overrides: dict[Argument, dict[str, New]] = {}

    def set(self, updates: Mapping[str, New]) -> None:
        call, first = self._call, len(self._draft.changes)
        updates = self._through_shorthand(self._unpacked(dict(updates)))
        for name, new in updates.items():
            self._set(name, new)
        if len(self._draft.changes) > first or self._added:
            for name in updates:
                for other in keyword_habit(call.function, call.kind, name).replaces:
                    if updates[name] is not None and other not in updates:
                        self._set(other, None)
        for spread, entries in self._overrides.items():
            self._merge(spread.value, spread.value, entries)
        if call.parens and (self._added or self._removed):
            self._keep_positions()
            rewrite_items(self._draft, call.parens, call.arguments, self._removed, self._added)
            self._draft.anchors.append(call.span)
        if call.parens and not call.closed and len(self._draft.changes) > first:
            self._draft.insert(call.parens.end, ")")
        self._check(self._draft.changes[first:])
        self._check_names(updates)

    def _unpacked(self, updates: dict[str, New]) -> dict[str, New]:
        """`xlim((0, 1))` holds two parameters in one argument."""
        packs = function_habit(self._call.function).packs
        packed = self._call.argument(packs[0]) if packs else None
        if (
            not packed
            or len(self._call.arguments) > 1
            or isinstance(packed.value.literal, int | float)
        ):
            return updates
        items = (packed.value.origin or packed.value).items
        if len(items) == len(packs) and not packed.value.shared:
            for name, item in zip(packs, items, strict=True):
                if name in updates:
                    self._put(item, updates.pop(name) or "None")
        elif set(packs) <= updates.keys():
            self._put(packed.value, ", ".join(spelt(updates.pop(name)) for name in packs), False)
        elif not packed.keyword:
            raise Unfit
        return updates

    def _through_shorthand(self, updates: dict[str, New]) -> dict[str, New]:
        """Changes 'ro--' where it can hold the new value, else takes that part out of it."""
        if not (found := shorthand_of(self._call)):
            return updates
        argument, old = found
        parts = dict(old)
        for name in [name for name in old if name in updates and not self._call.argument(name)]:
            value = literal_of(spelt(updates[name]))
            if fits_shorthand(name, value):
                parts[name] = value
                del updates[name]
            elif name != "marker" or "linestyle" in parts or value is None:
                del parts[name]
                if name == "linestyle" and value == "none" and "marker" in parts:
                    del updates[name]
            elif "linestyle" not in updates and not self._call.argument("linestyle"):
                del parts[name]
                updates["linestyle"] = self._draft.dialect.value("'none'")
        if parts != old:
            shorthand = self._draft.dialect.value(repr("".join(parts.values())))
            is_last = argument.keyword or not any(
                other.span.start > argument.span.start and not other.keyword and not other.stars
                for other in self._call.arguments
            )
            updates[argument.name] = shorthand if parts or not is_last else None
        return updates

    def _set(self, name: str, new: New) -> None:
        call = self._call
        if isinstance(new, Mapping) and new and not (new := self._not_overridden(name, new)):
            return
        if new is not None and (later := later_setting(self._figure, call, name)):
            self._put(later.value, new)
        elif (argument := argument_for(call, name)) is None:
            self._add(name, new)
        elif argument not in call.arguments:
            self._set_in_spread(argument, new)
        elif new is None:
            self._removed.append(argument)
            self._draft.written.append(f"without {self._draft.source(argument.span)}")
        elif self._put(argument.value, new):
            label = argument.keyword or name
            self._draft.written.append(f"{label}={spelt(new)}")

    def _not_overridden(self, name: str, new: Mapping[str, New]) -> dict[str, New]:
        """Sets the keys that a later statement would override there, and gives the others."""
        left = dict(new)
        for key, inner in new.items():
            if inner and (later := later_setting_of_part(self._figure, self._call, name, key)):
                self._put(later.value, inner)
                self._draft.written.append(f"{later.name}={spelt(left.pop(key))}")
        return left

    def _add(self, name: str, new: New) -> None:
        if new is None or spelt(new) == "dict()":
            return
        call, function = self._call, self._function
        parameter = function.parameter(name) if function else None
        positional = function.positional if function else ()
        given = sum(not argument.keyword and not argument.stars for argument in call.arguments)
        is_next = given == len(call.arguments) and positional[given + len(self._added) :][:1] == (
            name,
        )
        if parameter and not parameter.keyword and not is_next:
            raise Unfit
        if call.parens is None or any(_is_bare_generator(a.value.text) for a in call.arguments):
            raise Unfit
        spreads = (argument for argument in call.arguments if argument.stars == 2)
        if unseen := next((s for s in spreads if _is_partly_unseen(s.value)), None):
            # It may hold this keyword too, and two spellings of one keyword raise.
            aliases = parameter.aliases if parameter else ()
            text = self._draft.script.text
            used = (a for a in aliases if re.search(rf"""\b{a}(=|['"] ?:)""", text))
            self._overrides.setdefault(unseen, {})[next(used, name)] = new
            self._draft.written.append(f"{name}={spelt(new)}")
            return
        by_position = is_next and parameter and not parameter.keyword
        self._added.append(spelt(new) if by_position else f"{name}={spelt(new)}")
        self._draft.written.append(self._added[-1])

    def _set_in_spread(self, entry: Argument, new: New) -> None:
        spread = next(
            argument
            for argument in self._call.arguments
            if argument.stars == 2
            and entry in ((argument.value.origin or argument.value).entries or ())
        )
        if self._is_ours(spread.value):
            self._put(spread.value, {entry.name: new})
        else:
            self._overrides.setdefault(spread, {})[entry.keyword or entry.name] = new
        self._draft.written.append(f"{entry.name}={spelt(new)}")

    def _is_ours(self, value: Value) -> bool:
        """Whether only the calls being changed read this variable."""
        if not value.shared:
            return True
        known = self._draft.owned
        if value.text not in known:
            sources = [a.value.text for call in self._together for a in call.arguments]
            # A label that quotes the value must follow it.
            shown = re.findall(rf"{{{re.escape(value.text)}[}}:!]", "\n".join(sources))
            reads = sources.count(value.text) + len(shown) + self._offsets_by(value)
            keywords = [a.keyword for call in self._together for a in call.arguments]
            uses = re.findall(rf"\b{re.escape(value.text)}\b", self._draft.script.text)
            known[value.text] = reads > 1 and len(uses) == reads + keywords.count(value.text) + 1
        return known[value.text]

    def _offsets_by(self, value: Value) -> int:
        """How often the places of bars read their thickness, as `x - width / 2` does."""
        places = (
            call.arguments[0].value.text
            for call in self._together
            if call.function in _THICKNESS
            and (own := call.argument(_THICKNESS[call.function]))
            and own.value.text == value.text
        )
        return len(re.findall(rf"\b{re.escape(value.text)}\b", " ".join(places)))

    def _put(self, value: Value, new: str | Mapping[str, New], follow: bool = True) -> bool:
        """Whether that changes anything."""
        draft, count = self._draft, len(self._draft.changes)
        origin = value.origin if follow and value.origin and self._is_ours(value) else None
        if isinstance(new, Mapping):
            self._merge(value, origin or value, new)
        elif not same_value(value, new):
            is_plain = value.literal is not UNKNOWN or (origin and self._offsets_by(value))
            is_constant = literal_of(new) is not UNKNOWN and is_plain
            place = origin if origin and is_constant else value
            draft.replace(place.span, new)
            draft.anchors.append(place.span)
            draft.current = draft.current or place.text
        return len(draft.changes) > count

    def _merge(self, value: Value, holder: Value, new: Mapping[str, New]) -> None:
        if holder.entries is None:
            if value.literal is UNKNOWN or isinstance(value.literal, dict):
                self._override(value, new)
            else:
                self._put(value, spelt(new))
            return
        is_display = holder.text.startswith("{")
        removed, added = [], []
        for key, inner in new.items():
            entry = next((entry for entry in holder.entries if entry.name == key), None)
            if entry and inner is None:
                removed.append(entry)
            elif entry and inner is not None:
                self._put(entry.value, inner)
            elif inner is not None:
                added.append(self._entry(key, inner) if is_display else f"{key}={spelt(inner)}")
        start = holder.span.start + (0 if is_display else holder.text.index("("))
        rewrite_items(self._draft, Span(start, holder.span.end), holder.entries, removed, added)
        self._draft.anchors.append(holder.span)

    def _override(self, value: Value, new: Mapping[str, New]) -> None:
        """Leaves a dictionary that other code reads as it is."""
        if None in new.values():
            raise Unfit
        entries = ", ".join(self._entry(key, inner) for key, inner in new.items())
        self._put(value, f"{{**{value.text}, {entries}}}", follow=False)

    def _entry(self, key: str, new: New) -> str:
        return f"{self._draft.dialect.value(repr(key))}: {spelt(new)}"

    def _keep_positions(self) -> None:
        """Removing one positional argument would shift those after it."""
        positional = [a for a in self._call.arguments if not a.keyword and a.stars != 2]
        kept = [argument for argument in positional if argument not in self._removed]
        required = (
            (self._function.parameter(a.name) for a in self._removed) if self._function else ()
        )
        if kept != positional[: len(kept)] or any(p and p.required for p in required):
            raise Unfit

    def _check_names(self, updates: Mapping[str, New]) -> None:
        statement = self._call.statement
        for source in map(spelt, updates.values()):
            if len(source) > LONGEST_CODE:
                raise Unfit
            # Only a whole statement is sure to be outside a lambda or a comprehension.
            if self._call.whole and literal_of(source) is UNKNOWN:
                indent = statement.indent + " " * statement.inline
                self._draft.check_names(f"print({source}\n)", statement.span.start, indent)

    def _check(self, changes: list[Change]) -> None:
        """The last guard: a call that was whole stays whole."""
        start, end = self._call.span
        inside = sorted(
            (
                Change(c.start - start, c.end - start, c.text)
                for c in changes
                if start <= c.start <= end
            ),
            key=lambda change: change[:2],
        )
        if inside and self._call.parens and end - start < LONGEST_CODE:
            old = self._draft.source(self._call.span)
            if not _compiles(apply_changes(old, inside)) and (
                _compiles(old) or not self._call.closed
            ):
                raise Unfit


def _is_partly_unseen(dictionary: Value) -> bool:
    entries = entries_of(dictionary)
    return entries is None or any(entry.stars for entry in entries)


def _is_bare_generator(source: str) -> bool:
    """It is allowed only as a call's one argument."""
    return "for" in source.split() and not _compiles(f"f({source}\n, 0)")


@lru_cache(maxsize=256)  # each keystroke of a request leads to much the same edits
def _compiles(expression: str) -> bool:
    try:
        python_tree(f"({expression}\n)")
    except SyntaxError:
        return False
    return True
