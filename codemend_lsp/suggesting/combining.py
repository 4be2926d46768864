"""Several wishes as one edit: each is written on the script that the ones before it leave."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Iterator, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, islice

from codemend_lsp.ranking.ranker import Ranker
from codemend_lsp.rewriting.change import Change, composed
from codemend_lsp.rewriting.unfit import AlreadySo, Declined, Unfit
from codemend_lsp.suggesting.carrying import after, following, renamed
from codemend_lsp.suggesting.describing import one_line
from codemend_lsp.suggesting.one_wish import for_wish
from codemend_lsp.suggesting.query import Query
from codemend_lsp.suggesting.results import Suggestion, distinct
from codemend_lsp.suggesting.scoring import LEAVING_OUT
from codemend_lsp.understanding.intent import Intent
from codemend_lsp.understanding.restyling import RENAMING
from codemend_lsp.understanding.values import Values

_LEAST_SCORE = 0.05  # below it, a wish is better left unread than guessed at
_LEAST_UNSTATED = 0.3  # the same for one that states no value, and so may be no wish at all
_KINDS = ("colour", "number", "linestyle", "marker", "text")
_LITERAL = re.compile(r""""[^"\n]*"|'[^'\n]*'|(?<![\w.])\d[\d.]*""")


@dataclass(frozen=True, slots=True)
class _Step:
    """The wishes up to one, as an edit of the user's script."""

    answers: tuple[Suggestion, ...] = ()
    changes: tuple[Change, ...] = ()
    unread: tuple[str, ...] = ()
    reason: Unfit | None = None  # why the first wish that has no answer has none
    values: tuple[Values, ...] = ()  # of the wish that each answer is to


class Combiner:
    def __init__(
        self, ranker: Ranker, query: Query, wishes: Sequence[Intent], kept: Set[str]
    ) -> None:
        self._ranker, self._query, self._kept = ranker, query, kept
        self._wishes = _in_writing_order(wishes)

    def suggestions(self) -> Iterator[Suggestion]:
        """The best answer to every wish; then others to the last; then the first wishes alone."""
        steps, rivals = [_Step()], []
        for intent in self._wishes:
            rivals.append(self._next_steps(steps[-1], intent))
            steps.append(next(rivals[-1]))
        if not steps[-1].answers:
            yield from self._guesses(steps[-1].reason or Unfit())
            return
        yield _joined(steps[-1])
        answered = [n for n in range(len(rivals)) if steps[n + 1].answers != steps[n].answers]
        doubted = min(answered, key=lambda n: steps[n + 1].answers[-1].score)
        if steps[doubted + 1].answers[-1].score < 1 - _LEAST_SCORE:
            for step in islice(rivals[doubted], 1):
                for intent in self._wishes[doubted + 1 :]:
                    step = next(self._next_steps(step, intent))
                yield _joined(step)
        for count in range(len(rivals) - 1, 0, -1):
            left = tuple(intent.quotation for intent in self._wishes[count:])
            if steps[count].answers:
                yield _joined(replace(steps[count], unread=steps[count].unread + left))
        for number in answered[::-1]:
            left = tuple(intent.quotation for intent in self._wishes[number + 1 :])
            yield from (_joined(replace(one, unread=one.unread + left)) for one in rivals[number])

    def _guesses(self, reason: Unfit) -> Iterator[Suggestion]:
        """Where no wish has a likely answer, those to the last one, with the others unread."""
        *others, last = self._wishes
        if type(reason) is not Unfit:
            raise reason
        left = tuple(intent.quotation for intent in others)
        for answer in for_wish(self._ranker, self._query, last, self._kept):
            yield _joined(_Step((answer,), answer.changes, left))

    def _next_steps(self, step: _Step, intent: Intent) -> Iterator[_Step]:
        """One for each answer to the wish; without any, one that leaves it unread."""
        query = self._query.after(step.changes) if step.answers else self._query
        if step.answers:
            intent = after(
                renamed(intent, step.changes, self._query.script.text), step.changes, query
            )
            intent = following(intent, step.answers[-1].changes, query.script)
        answers = iter(
            distinct(for_wish(self._ranker, query, intent, self._kept, only_likely=True))
        )
        try:
            best = next(answers, None)
        except AlreadySo as reason:
            unread = (intent.quotation,) * _may_ask_more(intent)
            yield replace(step, reason=step.reason or reason, unread=step.unread + unread)
            return
        except Declined as reason:
            yield replace(step, unread=(*step.unread, intent.quotation), reason=reason)
            return
        least = _LEAST_UNSTATED if intent.values.is_empty else _LEAST_SCORE
        if best is None or best.score < least:
            cause = step.reason if isinstance(step.reason, Declined) else Unfit()
            yield replace(step, unread=(*step.unread, intent.quotation), reason=cause)
            return
        steps = self._with_each(step, intent, chain([best], answers))
        if (first := next(steps, None)) is None:
            return
        if first.unread != step.unread:  # it undoes an earlier wish, so its rival may be meant
            rivals = list(islice(steps, 1))
            is_better = any(one.unread == step.unread for one in rivals)
            is_better = is_better and rivals[0].answers[-1].score > _LEAST_SCORE
            yield from [*rivals, first] if is_better else [first, *rivals]
        else:
            yield first
        yield from steps

    def _with_each(
        self, step: _Step, intent: Intent, answers: Iterable[Suggestion]
    ) -> Iterator[_Step]:
        with suppress(Unfit):
            for answer in answers:
                changes = composed(self._query.script.text, step.changes, answer.changes)
                unread = step.unread + _undone(step, answer, changes)
                values = (*step.values, intent.values)
                yield _Step((*step.answers, answer), changes, unread, step.reason, values)


def _may_ask_more(wish: Intent) -> bool:
    """Of one that is met already. People seldom ask for what they have, so it may be to go."""
    may_remove = wish.manner == "on" and wish.manners.get("off", 0) > _LEAST_SCORE
    return (may_remove and "@" not in wish.label) or wish.values.states_several


def _in_writing_order(wishes: Sequence[Intent]) -> list[Intent]:
    """A legend that is made anew would lose a name that was changed in the one before."""
    keys = [at for at, one in enumerate(wishes) if one.function == "plt.legend"]
    keys = [at for at in keys if wishes[at].label not in RENAMING]
    early = wishes[: keys[-1]] if keys and not any(wishes[at].names_series for at in keys) else ()
    late = [one for one in early if one.label in RENAMING and not _is_drawn_by_pyplot(one)]
    return sorted(wishes, key=late.__contains__)


def _is_drawn_by_pyplot(wish: Intent) -> bool:
    return all(c.function.startswith("plt.") for calls in wish.target.drawn_by for c in calls)


def _undone(step: _Step, answer: Suggestion, changes: Sequence[Change]) -> tuple[str, ...]:
    """The values that earlier wishes state, of which an answer leaves nothing."""
    pairs = zip(step.answers, step.values, strict=True)
    earlier = [values for one, values in pairs if one.element == answer.element]
    lost = _literals(step.changes) - _literals(changes) if earlier else ()
    stated = (one for values in earlier if lost for kind in _KINDS for one in values.of(kind))
    return tuple(dict.fromkeys(x for one in stated if (x := one.source.strip("'")) in lost))


def _literals(changes: Iterable[Change]) -> set[str]:
    return {value.strip("'\"") for change in changes for value in _LITERAL.findall(change.text)}


def _joined(step: _Step) -> Suggestion:
    first, *others = answers = step.answers
    titles = list(dict.fromkeys(answer.title for answer in answers))
    return replace(
        first,
        kind="recipe" if others else first.kind,
        title="; ".join([titles[0], *(title[0].lower() + title[1:] for title in titles[1:])]),
        code=one_line(*(answer.code for answer in answers)),
        score=math.prod(answer.score for answer in answers) * (LEAVING_OUT if step.unread else 1),
        evidence=tuple(one for answer in answers for one in answer.evidence),
        changes=step.changes,
        current=None if others else first.current,
        unread=(*(words for answer in answers for words in answer.unread), *step.unread),
    )
