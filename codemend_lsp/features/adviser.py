"""What the model has to say about a script: edits, completions and captions."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from codemend_lsp.catalog.cookbook import function_of
from codemend_lsp.catalog.versions import Versions
from codemend_lsp.facts.figures import Call, Typing
from codemend_lsp.facts.tables import Sources
from codemend_lsp.features.captions import Mention, mentions
from codemend_lsp.features.comments import CommentRequest, without_comment
from codemend_lsp.features.completion import Completion, completions
from codemend_lsp.features.highlights import Highlight, highlights
from codemend_lsp.features.layers import open_layers
from codemend_lsp.features.pointing import Aim
from codemend_lsp.features.sentences import of_call, of_keyword
from codemend_lsp.rewriting.unfit import AlreadySo, Unfit
from codemend_lsp.suggesting.results import Suggestion
from codemend_lsp.suggesting.suggester import Query, Suggester
from codemend_lsp.suggesting.symptoms import asks_to_mend
from codemend_lsp.syntax.lines import Lines

if TYPE_CHECKING:
    from codemend_lsp.checks.seen.aims import Aims
    from codemend_lsp.ranking.ranker import Ranker, Ranking
    from codemend_lsp.script.script import Script

COMMENT_ACTIONS = 5
NEXT_STEPS = 3
PROSE_CONFIDENCE = 0.6  # below it, an unmarked comment is taken to ask for nothing


@dataclass(frozen=True, slots=True)
class Answer:
    suggestions: list[Suggestion]
    highlights: list[Highlight]
    scope: tuple[str, ...]
    message: str | None


class Caption(NamedTuple):
    call: Call
    mention: Mention
    text: str | None


class Adviser:
    """`load` gives the model. It is called on first need, so it may wait for another thread."""

    def __init__(self, load: Callable[[], Ranker]) -> None:
        self._load = load

    @cached_property
    def ranker(self) -> Ranker:
        return self._load()

    @cached_property
    def _suggester(self) -> Suggester:
        return Suggester(self.ranker)

    def ask(
        self, query: Query, limit: int = 10, scope: Sequence[str] = (), keep_scope: bool = False
    ) -> Answer:
        query = replace(query, subject=function_of(scope[0])) if scope else query
        found = self._suggester.suggest(query)
        stated = bool(query.request.strip())
        if scope:
            judge = self._ranking(query) if stated and not keep_scope else None
            within = partial(self._suggester.within, query)
            scope, layer = open_layers(scope, within, query.request, judge)
            found = layer or found
        suggestions = list(islice(found, limit))
        if not suggestions:
            return Answer([], [], (), self._suggester.why_nothing(query))
        figure = query.script.figure_at(query.cursor)
        ranking = self._ranking(query) if stated and not scope else None
        lit = highlights(figure.calls if figure else (), suggestions, ranking)
        return Answer(suggestions, lit, tuple(scope), None)

    def move(self, query: Query, aim: Aim, by: Sequence[float]) -> Answer:
        """Puts a legend or a note where it has been dragged to."""
        from codemend_lsp.features.moving import moved

        query = replace(query, request="")
        try:
            found = moved(query.scenes(self._suggester.main_intent(query))[0], aim, by)
        except AlreadySo:
            return Answer([], [], (), "That is where it is now.")
        except Unfit:
            return Answer([], [], (), "The code does not place that in a way that can be changed.")
        return Answer([found], highlights((), [found], None), (), None)

    def aims(self, query: Query, answer: Answer) -> Aims:
        """What a check should measure. Inside a layer, only whether each row draws well."""
        from codemend_lsp.suggesting.tidying import aims_of

        is_asked = query.request.strip() and not answer.scope
        intents = self._suggester.intents(query) if is_asked else ()
        return aims_of(intents)._replace(mends=asks_to_mend(intents))

    def grant(self, about: Query, comment: CommentRequest) -> list[Suggestion]:
        """The edits that a comment asks for; those for a `#?` comment also remove it."""
        script = about.script
        if not (comment.marked or script.figure_at(comment.span.start)):
            return []
        query = replace(about, request=comment.request, cursor=comment.cursor)
        found = list(islice(self._suggester.suggest(query), COMMENT_ACTIONS))
        if not comment.marked:
            return found if found and self._is_asked_for(found[0], query) else []
        remove = partial(without_comment, script.text, comment.span, cells=script.cells)
        return [replace(each, changes=remove(each.changes)) for each in found]

    def next_steps(self, about: Query, offset: int) -> list[Suggestion]:
        """A few likely additions, if the line holds a plotting call."""
        call = about.script.call_at(offset) or _call_on_line(about.script, offset)
        if call is None:
            return []
        query = replace(about, cursor=call.callee.start)
        return list(islice(self._suggester.suggest(query), NEXT_STEPS))

    def complete(
        self, script: Script, typing: Typing, versions: Versions, sources: Sources
    ) -> list[Completion]:
        # The call being typed is often too broken to be among the script's elements.
        figure = script.figure_at(typing.span.start)
        given = {f"{typing.function}@{name}" for name in typing.given}
        context = script.context(figure) | given | {typing.function}
        probability = self.ranker.rank("", context).probability
        return completions(script, typing, probability, versions, sources)

    def caption_at(self, script: Script, offset: int) -> Caption | None:
        """Of the function name or keyword under the cursor."""
        call = script.call_at(offset)
        for mention in mentions(call) if call else ():
            if call and mention.span.holds(offset):
                return self._caption(script, call, mention)
        return None

    def captions(self, script: Script) -> list[Caption]:
        """Of each plotting call, followed by its keywords."""
        return [
            self._caption(script, call, mention)
            for call in script.calls
            for mention in mentions(call)
        ]

    def _is_asked_for(self, best: Suggestion, comment: Query) -> bool:
        """False for a guess, and for a comment that only says what the code beside it does."""
        script, lines, at = comment.script, Lines(comment.script.text), comment.cursor or 0
        below = lines.offset(lines.position(at)[0] + 1, 0)
        beside = _call_on_line(script, at) or _call_on_line(script, below)
        meant, _ = next(self._ranking(comment).best())
        if best.score < PROSE_CONFIDENCE:
            return False
        if beside is None or beside.function not in (meant, best.element):
            return True
        if best.current is None:
            return best.kind == "recipe"
        return any(change.text.strip("'\"") in comment.request for change in best.changes)

    def _caption(self, script: Script, call: Call, mention: Mention) -> Caption:
        if mention.value:
            return Caption(call, mention, of_keyword(mention.element, call.kind, mention.value))
        figure = script.figure_at(call.span.start)
        true = of_call(call, figure.calls if figure else ())
        if len(true) > 1:  # code to words: after which is this call likeliest in this figure?
            context = script.context(figure)
            true.sort(key=lambda text: -self.ranker.rank(text, context).probability(call.function))
        return Caption(call, mention, next(iter(true), None))

    def _ranking(self, query: Query) -> Ranking:
        return self._suggester.main_intent(query).actions


def _call_on_line(script: Script, offset: int) -> Call | None:
    line = Lines(script.text).line_span(offset)
    figure = script.figure_at(offset)
    return next((c for c in (figure.calls if figure else ()) if line.holds(c.callee.start)), None)
