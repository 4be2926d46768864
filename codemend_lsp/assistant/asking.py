"""Requests, in a box or in a comment, and the edits that answer them."""

from __future__ import annotations

import shutil
import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from codemend_lsp.assistant.drawing import Drawing
from codemend_lsp.assistant.loading import Model
from codemend_lsp.assistant.rows import Row, rows_of
from codemend_lsp.assistant.source import Place, Range, Source
from codemend_lsp.catalog.versions import spelt
from codemend_lsp.checks.seen.aims import Aims
from codemend_lsp.errors import Refusal
from codemend_lsp.features.adviser import Adviser
from codemend_lsp.features.comments import CommentRequest, apart_from, comment_request, past_comment
from codemend_lsp.features.pointing import Aim
from codemend_lsp.features.trials import CHECKED
from codemend_lsp.suggesting.query import Query


class Highlight(NamedTuple):
    range: Range
    score: float


@dataclass(frozen=True, slots=True)
class Answer:
    rows: list[Row]
    highlights: list[Highlight]
    scope: tuple[str, ...]
    message: str | None  # why there are no rows
    warning: str | None = None  # that the script's libraries are too old
    aims: Aims | None = None  # for `looking.check`


class CommentAnswer(NamedTuple):
    range: Range  # of the comment, which the rows' edits leave for the client to remove
    marked: bool
    rows: list[Row]


class Status(NamedTuple):
    version: str
    model: str
    interpreter: str
    libraries: dict[str, str | None]  # their versions there
    problems: list[str]


class Assistant:
    """The model, and the Python that runs the user's scripts. Only one thread may ask it."""

    def __init__(
        self, model: Model, interpreter: str | None = None, root: Path | None = None
    ) -> None:
        self.drawing = Drawing(interpreter, root)
        self.adviser = Adviser(model.ranker)  # for the facade's own modules
        self._model = model

    def use_interpreter(self, setting: str | None) -> None:
        if setting != self.drawing.setting:
            threading.Thread(target=self.drawing.close, name="closing").start()
            self.drawing = Drawing(setting, self.drawing.root)

    def ask(
        self,
        source: Source,
        request: str,
        at: Place | None = None,
        limit: int = 10,
        scope: Sequence[str] = (),
        keep_scope: bool = False,
        to_check: bool = False,
        pointed: str | None = None,
        move_by: Sequence[float] | None = None,
    ) -> Answer:
        """With `to_check`, there are enough rows for `looking.check` even past the limit.

        `pointed` is the target of a part of the picture, which `move_by` drags.
        """
        query = self.query(source, request, at)
        if aim := pointed and Aim.of(pointed, source.joined.text):
            query = aim.aimed(query)
        if aim and move_by:
            found = self.adviser.move(query, aim, move_by)
        else:
            found = self.adviser.ask(query, max(limit, CHECKED * to_check), scope, keep_scope)
        return Answer(
            rows_of(source, found.suggestions),
            [Highlight(source.range(span), round(score, 4)) for span, score in found.highlights],
            found.scope,
            found.message,
            query.versions.warning(),
            self.adviser.aims(query, found) if to_check else None,
        )

    def grant(self, source: Source, selection: Range) -> Answer:
        """What the selected comment asks for. Only a `#?` comment is told why there is nothing."""
        comment = _selected_comment(source, selection)
        found = self.adviser.grant(self.query(source), comment) if comment else []
        if comment and comment.marked and not found:
            return self.ask(source, comment.request, source.range(comment.span).start, limit=1)
        return Answer(rows_of(source, found), [], (), None)

    def complete_request(self, source: Source, at: Place) -> CommentAnswer | None:
        """None outside comments. For a `#?` comment, the edits that stay in its part and leave no
        doubt: editors accept a completion on Enter, often unread."""
        offset = source.offset(at)
        comment = comment_request(source.script, offset)
        if comment is None or offset <= comment.span.start:
            return None
        found = self.adviser.grant(self.query(source), comment) if comment.marked else []
        rows = [
            Row.of(source, replace(suggestion, changes=changes))
            for suggestion in found
            if (changes := apart_from(comment.span, suggestion.changes))
        ]
        sure = [row for row in rows if not row.doubt]
        near = [row for row in sure if all(e.range.start.part == at.part for e in row.edits)]
        return CommentAnswer(source.range(comment.span), comment.marked, near)

    def next_steps(self, source: Source, selection: Range) -> list[Row]:
        """A few likely additions, if a plotting line is selected."""
        if _selected_comment(source, selection):
            return []
        start = source.span(selection).start
        found = self.adviser.next_steps(self.query(source), start)
        return rows_of(source, found)

    def status(self) -> Status:
        """Waits until the model has loaded."""
        from importlib.metadata import version  # too slow to import at start-up

        problems = []
        try:
            self.adviser.ranker.rank("", frozenset())
        except Refusal as refusal:
            problems.append(str(refusal))
        interpreter, versions = self.drawing.latest.python, self.drawing.latest.versions
        problems += filter(None, [versions.warning()])
        if not shutil.which(interpreter):
            problems.append(f"There is no Python at {interpreter}. Change the interpreter setting.")
        return Status(
            version("codemend-lsp"),
            str(self._model.folder),
            interpreter,
            {name: found and spelt(found) for name, found in versions._asdict().items()},
            problems,
        )

    def query(self, source: Source, request: str = "", at: Place | None = None) -> Query:
        """For the facade's own modules: a request with all that is known of its script."""
        versions = self.drawing.environment(source).versions
        cursor = None if at is None else past_comment(source.script, source.offset(at))
        sources = replace(source.sources, live=source.live or self.drawing.tables(source))
        return Query(source.script, request, cursor, versions, sources=sources)


def _selected_comment(source: Source, selection: Range) -> CommentRequest | None:
    script, (start, end) = source.script, source.span(selection)
    # A selected line starts before its comment does.
    return comment_request(script, start) or comment_request(script, max(start, end - 1))
