"""Running the user's code. These calls block, and any thread may make them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Self

from codemend_lsp.assistant.source import Edit, Place, Source
from codemend_lsp.catalog.environment import Environment, environment_of
from codemend_lsp.errors import Refusal
from codemend_lsp.facts.tables import Table
from codemend_lsp.features.trials import Trial
from codemend_lsp.preview.comparison import pixels, side_by_side
from codemend_lsp.preview.results import HELD, SKIPPED, TOO_SLOW, Failure, Rendering
from codemend_lsp.rewriting.change import Change

if TYPE_CHECKING:
    from codemend_lsp.preview.previewer import Previewer

_NOT_THE_EDIT = "It failed there before the edit too: the suggestion is not the cause."
_WAY_ON = "To let it, add --for-real, which runs the script with all its effects."


class Error(NamedTuple):
    message: str
    place: Place | None  # the start of its line, in the source as it is
    held: bool  # an effect was held back, which a real run would have
    before: bool  # the script fails alike without the edit


@dataclass(frozen=True, slots=True)
class Preview:
    """Pictures are PNG files."""

    pictures: list[bytes]
    before: list[bytes] | None
    error: Error | None
    held_back: list[Error]
    from_real_run: bool
    lasting: bool  # whether drawing ahead would pay


class Pixels(NamedTuple):
    width: int
    height: int
    rgb: bytes


class Drawing:
    """Loads and starts nothing until the first picture is asked for.

    A notebook runs through the `part` given, or through the last one that is edited.
    """

    def __init__(self, setting: str | None, root: Path | None) -> None:
        self.setting, self.root = setting, root
        self.latest = environment_of(root, setting, root)  # for requests that name no script
        self._previewers: dict[tuple[str, bool], Previewer] = {}
        self._tables: tuple[Path | None, tuple[Table, ...]] = None, ()  # of the last script run

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def preview(
        self,
        source: Source,
        part: int,
        edits: Sequence[Edit] = (),
        compare: bool = False,
        dpi: int | None = None,
        wanted: Callable[[], bool] = lambda: True,
        for_real: bool = False,
    ) -> Preview:
        """A run that another cancels starts again for as long as it is `wanted`.

        One `for_real` has all the script's effects, and never starts again.
        """
        changes = source.changes(edits)
        trial = self.trial(source, part, changes)

        def draw(applied: Sequence[Change]) -> Rendering:
            while wanted():
                if not (rendering := trial.draw(applied, dpi)).cancelled:
                    return rendering
            return Rendering(cancelled=True)

        real = for_real and wanted()
        after = trial.draw(changes, dpi, for_real=True) if real else draw(changes)
        endless = after.failure and after.failure.kind == TOO_SLOW  # one limit serves for both
        before = (draw(()) if changes and not endless else after) if compare else None
        if samples := after.tables or (before and before.tables):
            from codemend_lsp.tables.live import tables_of

            self._tables = source.path, tables_of(samples)
        return Preview(
            [picture.png for picture in after.pictures],
            [picture.png for picture in before.pictures] if before else None,
            error_of(after.problem, source) if after.problem else None,
            [error_of(each, source) for each in after.held_back],
            after.from_real_run,
            after.lasting,
        )

    def tables(self, source: Source) -> tuple[Table, ...]:
        """As the script's last preview left them."""
        path, tables = self._tables
        return tuple(t for t in tables if path == source.path and source.script.binds(t.name))

    def draw_ahead(self, source: Source, part: int, edits: Sequence[Edit], dpi: int | None) -> bool:
        """So that a `preview` of the same is answered at once. False if it gave way to another."""
        changes = source.changes(edits)
        return not self.trial(source, part, changes).draw(changes, dpi, ahead=True).cancelled

    def picture(
        self, source: Source, part: int, edits: Sequence[Edit], compare: bool, for_real: bool
    ) -> tuple[bytes, list[str]]:
        """One PNG, of the first figure that the edits change, and what was held back from it."""
        changes = source.changes(edits)
        trial = self.trial(source, part, changes)
        after = trial.draw(changes, for_real=for_real)

        def told(opening: str, failure: Failure) -> str:
            message, place, held, before = error_of(failure, source)
            where = f" at {source.place_name(place)}" if place else ""
            hint = _WAY_ON if held else _NOT_THE_EDIT if before and changes else ""
            return f"{opening}{where}: {message}\n{hint}".strip()

        if after.failure:
            raise Refusal(told("The preview failed", after.failure))
        notes = [told("The picture may differ from the script's", n) for n in after.held_back]
        if not after.pictures:
            raise Refusal(" ".join(["The script ran, but drew no figure.", *notes[:1]]))
        if compare:
            return side_by_side(trial.draw(), after), notes
        unchanged = trial.draw().pictures if len(after.pictures) > 1 else ()
        changed = (each for each in after.pictures if each not in unchanged)
        return next(changed, after.pictures[-1]).png, notes

    def cancel(self, real_runs: bool = False, path: Path | None = None) -> None:
        """Stops previews or else real runs, of one file or of all, but not thumbnails."""
        for (_, for_gallery), previewer in list(self._previewers.items()):
            if not for_gallery:
                previewer.cancel(real_runs, path)

    def close(self) -> None:
        for previewer in list(self._previewers.values()):
            previewer.close()

    # The rest is for the facade's own modules.

    def environment(self, source: Source) -> Environment:
        self.latest = found = environment_of(source.folder, self.setting, self.root)
        return found

    def previewer(self, source: Source) -> Previewer:
        """Asking for it is the user's consent."""
        environment = self.environment(source)
        environment.consent()
        return self._previewer(environment.python, for_gallery=False)

    def gallery_previewer(self) -> Previewer:
        return self._previewer(self.latest.for_looking.python, for_gallery=True)

    def trial(self, source: Source, part: int, changes: Sequence[Change]) -> Trial:
        return Trial.of(self.previewer(source), source.joined, source.path, part, changes)

    def _previewer(self, python: str, for_gallery: bool) -> Previewer:
        from codemend_lsp.preview.previewer import Previewer

        return self._previewers.setdefault((python, for_gallery), Previewer(python, self.root))


def drawing_part(source: Source, at: Place | None) -> int:
    """The part in which the figure that is meant ends."""
    figure = source.script.figure_at(source.cursor(at))
    return source.joined.locate(figure.span.end)[0] if figure else len(source.parts) - 1


def pixels_of(png: bytes, width: int, height: int) -> Pixels:
    """The picture on white, scaled to fit."""
    width, height, rows = pixels(png, width, height)
    return Pixels(width, height, bytes.fromhex("".join(map("".join, rows)).replace("#", "")))


def error_of(failure: Failure, source: Source) -> Error:
    place = None
    if failure.line is not None:
        part, line = source.joined.locate_line(failure.line)
        place = Place(part, line - 1, 0)
    return Error(failure.message, place, failure.kind in (HELD, SKIPPED), failure.before)
