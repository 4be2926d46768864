"""The suggestions for one wish."""

from __future__ import annotations

from bisect import insort
from collections.abc import Iterator, Sequence, Set
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from codemend_lsp.catalog.cookbook import element_of, function_of, is_new_plot, recipes
from codemend_lsp.catalog.habits import function_habit, is_quiet
from codemend_lsp.catalog.library import catalog
from codemend_lsp.planning.action import Action
from codemend_lsp.planning.plans import edit_for
from codemend_lsp.planning.scene import Scene
from codemend_lsp.ranking.labels import Stance
from codemend_lsp.ranking.ranker import Ranker
from codemend_lsp.rewriting.change import composed
from codemend_lsp.rewriting.porting import ported
from codemend_lsp.rewriting.unfit import AlreadySo, Declined, Unfit
from codemend_lsp.suggesting.candidates import FAINT, WORTH_ADDING, Candidate, candidates
from codemend_lsp.suggesting.carrying import after, omits_the_unlisted
from codemend_lsp.suggesting.describing import described, one_line
from codemend_lsp.suggesting.elsewhere import Drawer, drawer_of
from codemend_lsp.suggesting.matching import matched, moved_over
from codemend_lsp.suggesting.planners import planner_of
from codemend_lsp.suggesting.query import Query
from codemend_lsp.suggesting.results import Suggestion
from codemend_lsp.suggesting.scoring import Evidence, chance
from codemend_lsp.suggesting.values import values_of
from codemend_lsp.understanding.intent import Intent

# If the script does a likely thing already, or it cannot be done, only a close rival is offered.
_LIKELY, _RIVAL = 0.4, 0.4
_RIVAL_OF_DONE = 0.15  # people seldom ask for what they have
_MOST_UNPLANNED = 0.98
_MOST_POOLED, _WORTH_POOLING = 3, 0.09  # so many rivals this likely are built before a row is given
_HOPELESS = 0.003  # the least score of a first suggestion
_UNLIKELY, _OTHER_VALUES = 0.01, 4  # below this score, so many other values come first


def for_wish(
    ranker: Ranker, query: Query, intent: Intent, kept: Set[str], only_likely: bool = False
) -> Iterator[Suggestion]:
    """Best first. Raises `AlreadySo` or `Declined` in place of the first. `kept` are elements."""
    if intent.actions.unrelated:
        return
    if omits_the_unlisted(intent):
        raise AlreadySo
    scenes = query.scenes(intent)
    held: list[Suggestion] = []  # built, but one that does more of the wish may pass them
    best: tuple[Candidate, Suggestion] | None = None
    stop, stop_score, passed_over, is_first = Unfit(), 0.0, 0.0, True
    unplanned = 0.0  # the belief in planners that have nothing to say, which goes to the rest
    called = frozenset().union(*(scene.functions for scene in scenes))
    drawer = drawer_of(query.script, scenes[0].figure, query.sources.folder)
    if drawer and _means_unseen_lines(ranker, query, intent):
        raise Declined(drawer.cause)
    for tried, candidate in enumerate(candidates(intent, called)):
        score = candidate.score / (1 - min(unplanned, _MOST_UNPLANNED))
        candidate = Candidate(*candidate[:2], min(score, 1), not is_first, passed_over * is_first)
        may_repeat = tried < _MOST_POOLED and candidate.score > _WORTH_POOLING
        while held and not may_repeat and held[0].score >= chance(_evidence(intent, candidate)):
            yield held.pop(0)
        rival = _RIVAL_OF_DONE if isinstance(stop, AlreadySo) else _RIVAL
        if is_first and stop_score > _LIKELY and candidate.score < rival * stop_score:
            raise stop
        if (is_first or only_likely) and candidate.score < _HOPELESS:
            break
        if best and candidate.score < _UNLIKELY and not held:
            yield from _other_values(ranker, scenes[0], *best)
            best = None
        is_idle = not is_first and candidate.score < _UNLIKELY and is_quiet(candidate.label)
        if is_idle or _is_protected(candidate, kept):
            continue
        passed_over += candidate.score
        try:
            planned = _planned(ranker, query, intent, scenes, candidate)
            found = (
                _from_outside(drawer, scenes[0], candidate, planned) if drawer else list(planned)
            )
        except (AlreadySo, Declined) as reason:
            stop = stop if stop_score else reason
            stop_score += candidate.score * (type(reason) is type(stop))
        except Unfit:
            continue
        else:
            unplanned += candidate.score * (1 - unplanned) * (is_first and not found)
            if held and found and _repeats(found[0], held[0], candidate):
                held[0] = _backed(held[0], candidate.score)
                continue
            for one in found:
                best, is_first = (candidate, one) if is_first else best, False
                insort(held, one, key=lambda suggestion: -suggestion.score)
    if is_first and stop_score > _LIKELY / 4:
        raise stop
    yield from held


def _means_unseen_lines(ranker: Ranker, query: Query, intent: Intent) -> bool:
    """The model takes "the lines" for a reference line, unless it is told that there are others."""
    function, _, keyword = intent.label.partition("@")
    if not (keyword and catalog().draws(function)) or intent.target.singles_out:
        return False
    context = query.script.context(intent.target.figure) | {"plt.plot"}
    return next(ranker.rank(intent.quotation, context).best())[0] == f"plt.plot@{keyword}"


def _from_outside(
    drawer: Drawer, scene: Scene, candidate: Candidate, rows: Iterator[Suggestion]
) -> list[Suggestion]:
    """What another file draws is not drawn again to be restyled, nor given a new figure."""
    role = Action(scene, candidate.label).role
    is_keyword = "@" in candidate.label and function_of(candidate.label) not in scene.functions
    is_late = drawer.is_finished and role not in ("style", "draw")
    is_unmade = role == "create" and not (scene.figure and scene.figure.expression)
    is_guess = not candidate.is_spare and candidate.score < _LIKELY / 2
    if is_late or is_unmade or is_guess or (is_keyword and role == "draw"):
        raise Declined(drawer.cause)
    try:
        return list(rows)
    except AlreadySo:
        raise
    except Unfit as reason:
        raise Declined(drawer.cause) from reason


def _repeats(row: Suggestion, first: Suggestion, candidate: Candidate) -> bool:
    is_plain = len(first.evidence) == 1 and not first.evidence[0].is_spare
    return is_plain and candidate.score > _UNLIKELY and row.changes == first.changes


def _backed(row: Suggestion, belief: float) -> Suggestion:
    """An edit that another reading of the wish leads to as well has the belief in both."""
    old = row.evidence[0]
    new = old._replace(belief=old.belief + belief)
    return replace(row, score=row.score * chance(new) / chance(old), evidence=(new,))


def _is_protected(candidate: Candidate, kept: Set[str]) -> bool:
    """One element may hold both what is to change and what is to stay, but it is never removed."""
    is_removal = (
        candidate.manner == "off" and candidate.label in kept and "@" not in candidate.label
    )
    is_kept = candidate.label in kept or element_of(candidate.label) in kept
    return is_removal or (is_kept and candidate.score < 1 - _UNLIKELY)


def _planned(
    ranker: Ranker, query: Query, intent: Intent, scenes: Sequence[Scene], candidate: Candidate
) -> Iterator[Suggestion]:
    if not candidate.is_spare and (moved := moved_over(scenes[0], element_of(candidate.label))):
        evidence = _evidence(intent, candidate)._replace(belief=intent.sureness)
        yield replace(moved, score=chance(evidence), evidence=(evidence,))
        return
    if planner := planner_of(candidate.label):
        action = action_for(ranker, scenes[0], candidate)
        for one in (
            planner(query, intent, action)
            if candidate.score > (WORTH_ADDING if candidate.is_spare else _UNLIKELY)
            else ()
        ):
            with suppress(Unfit):
                port = ported(query.script, one.changes, query.versions)
                one = replace(one, changes=port.changes, code=port.shown(one.code))
                evidence = _evidence(intent, candidate)._replace(is_planned=True)
                score = one.score * chance(evidence)
                yield replace(one, score=score, label=action.label, evidence=(evidence,))
        return
    # A stated colour suits any colour keyword, but a number only what it was meant for.
    takes_values = candidate.score > FAINT or candidate.label.endswith("color")
    places = scenes if takes_values else [scene.bare for scene in scenes]
    if _is_a_plot_of_its_own(candidate.label):
        places = [scene.for_new_plot for scene in places]
    yield realised(ranker, query, intent, places, candidate, candidate.score > WORTH_ADDING)


def _is_a_plot_of_its_own(label: str) -> bool:
    """Unlike a trend line, which builds on the calls of a figure."""
    if "@" in label:
        return False
    ways = recipes()[label].ways if label in recipes() else ()
    return is_new_plot(element_of(label)) and not any(way.on for way in ways)


def _other_values(
    ranker: Ranker, scene: Scene, candidate: Candidate, first: Suggestion
) -> Iterator[Suggestion]:
    """If the request left the value open, another is likelier to please than another keyword."""
    is_open = scene.values.is_empty and "@" in candidate.label
    if is_open and candidate.manner in ("set", "on", "more", "less"):
        action = action_for(ranker, scene, candidate._replace(is_spare=True))
        values = values_of(ranker, [action], _UNLIKELY, skip=1)
        others = (value for value in values if value.changes != first.changes)
        for value in islice(others, _OTHER_VALUES):
            title = f"{first.title}: {value.title}"
            yield replace(value, element=first.element, title=title, score=_UNLIKELY)


def action_for(ranker: Ranker, scene: Scene, candidate: Candidate) -> Action:
    label, manner = candidate.label, candidate.manner
    return Action(scene, label, manner, ranker.manners_of(label), is_spare=candidate.is_spare)


def _evidence(intent: Intent, candidate: Candidate) -> Evidence:
    return Evidence(
        candidate.score,
        candidate.passed_over,
        candidate.is_spare,
        is_complaint=intent.stance == Stance.COMPLAIN,
        is_aimed=intent.target.singles_out,
        is_guessed=intent.target.guessed,
        clarity=intent.clarity,
        words=intent.length,
    )


def realised(
    ranker: Ranker,
    query: Query,
    intent: Intent,
    scenes: Sequence[Scene],
    candidate: Candidate,
    may_add: bool,
) -> Suggestion:
    """In the first figure that it fits, preferring one that has the function already."""
    function = function_of(candidate.label)
    for scene in sorted(scenes, key=lambda s: not s.target.named and function not in s.functions):
        action = action_for(ranker, scene, candidate)
        try:
            action = matched(action)
            return described(ranker, action, edit_for(action), _evidence(intent, candidate))
        except (AlreadySo, Declined):
            raise
        except Unfit:
            continue
    if may_add and candidate.manner != "off" and _can_add(scenes[0], candidate.label):
        return _with_its_call(ranker, query, intent, scenes[0], candidate)
    raise Unfit


def _can_add(scene: Scene, label: str) -> bool:
    function = function_of(label)
    if function == label or function in scene.functions or function not in recipes():
        return False
    role = Action(scene, function).role
    return function_habit(function).adds or role == "mark" or (role == "draw" and scene.is_blank)


def _with_its_call(
    ranker: Ranker, query: Query, intent: Intent, scene: Scene, candidate: Candidate
) -> Suggestion:
    """ "Label the colorbar" where there is none adds one first."""
    function = function_of(candidate.label)
    adding = Action(scene if is_new_plot(function) else scene.bare, function)
    added = edit_for(adding)
    edited = query.after(added.changes)
    moved = after(intent, added.changes, edited)
    try:
        rest = realised(ranker, edited, moved, edited.scenes(moved), candidate, may_add=False)
    except AlreadySo:
        return described(ranker, adding, added, _evidence(intent, candidate))
    return replace(
        rest,
        code=one_line(*added.draft.written, rest.code),
        changes=composed(query.script.text, added.changes, rest.changes),
        anchors=tuple(added.draft.anchors),
    )
