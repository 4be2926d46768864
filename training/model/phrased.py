"""One phrase as the parts of a request, in a script that it applies to."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from random import Random

from codemend_lsp.catalog.cookbook import element_of, function_of, is_new_plot
from codemend_lsp.catalog.library import catalog
from codemend_lsp.ranking.labels import UNRELATED, Reference, Stance, Tag, subject_marker
from training.model import wording
from training.model.contexts import Contexts
from training.model.instance import WISHING, Instance, background
from training.phrasebook.answers import Answer, answers, element_needs, members
from training.phrasebook.filling import Pieces, family_of, fill
from training.phrasebook.reading import Intent, Phrase
from training.phrasebook.whole import WholeRequest

# These label the phrases that do not say what they are. Serving uses none of them.
_BACKGROUND = re.compile(r"\s*\{b:([^{}]*)\}\s*")
_KEEPING = re.compile(
    r"((?:,? but |,? while )(?=(?:keep|leav)[^{}]*$)"
    r"|(?:, |,? and )(?=(?:keep|leav)[^{}]*\b(?:alone|as it is|as they are|same|unchanged|rest)\b"
    r"[^{}]*$))"
)
_MAY_COMPLAIN = re.compile(r"\b(is|are|too|looks?|hard|can|cannot|gets?|why|\w+n't|\w+[^s]s)\b")
_PRONOUN = re.compile(r"\b(it|its|them|their|they|that|those|these|this|ones?)\b")
_QUIET = frozenset([Stance.KEEP, Stance.BACKGROUND])


class Phrased:
    def __init__(self, contexts: Contexts, random: Random) -> None:
        self._contexts, self._random = contexts, random

    def parts(self, intent: Intent, phrase: Phrase, call: str = "") -> list[Instance]:
        """Its wish, with any background around it. `call` is one that the script is to have."""
        return _amid_background(phrase, partial(self._with_kept, intent, call))

    def _with_kept(self, intent: Intent, call: str, phrase: Phrase) -> list[Instance]:
        wish, *kept = _KEEPING.split(phrase.text, 1) if phrase.stance is None else [phrase.text]
        asked = self.asked(intent, replace(phrase, text=wish), call)
        if not kept:
            return [asked]
        return [asked.then(kept[0]), replace(background(kept[1]), stances=frozenset([Stance.KEEP]))]

    def whole(self, request: WholeRequest) -> list[Instance]:
        """All its parts are asked of a script with the same call."""
        calls = {member for name in request.within for member in members(name)}
        drawing = {call for call in calls if not call.startswith("trait:")}
        call = self._contexts.likely(drawing) if drawing else ""
        found: list[Instance] = []
        subjects: list[str] = []
        for intent, join in request.parts:
            intent, (phrase,) = replace(intent, within=request.within), intent.phrases
            if intent.follows:
                own = next((name for name in [*subjects, call] if name in subjects_of(intent)), "")
                before = "" if own else next(iter(subjects), "")
            else:
                before = ""
                own = call * any(answer.applies({call}) for answer in answers(intent))
                subjects = sorted(subjects_of(intent), key=lambda name: name != call)
            found += _amid_background(phrase, partial(self._as_written, intent, own, before))
            found[-1] = found[-1].then(join)
        return [*found[:-1], replace(found[-1], pieces=found[-1].pieces[:-1])]

    def _as_written(self, intent: Intent, call: str, before: str, phrase: Phrase) -> list[Instance]:
        """`before` is the last wish's call, where a follow-up goes on to another function."""
        if not intent.follows:
            return [self.asked(intent, phrase, call, may_grow=False)]
        instance, subject = self.following(intent, phrase, call)
        if before:
            context = instance.context - {subject_marker(subject)}
            last = {before, subject_marker(before.partition(":")[0])}
            instance = replace(instance, context=context | last)
        return [instance]

    def asked(
        self, intent: Intent, phrase: Phrase, call: str = "", may_grow: bool = True
    ) -> Instance:
        """If it `may_grow`, it sometimes gets a series, a panel or a second value."""
        random, contexts, possible = self._random, self._contexts, answers(intent)
        places = sorted({a.place for a in possible if not call or a.applies({call})})
        place = random.choices(places, [1 / (1 + order) for order in range(len(places))])[0]
        needs = frozenset().union(*(a.needs for a in possible if a.place == place))
        within = {member for name in intent.within for member in members(name)}
        markers = [call] if call else [contexts.likely(needs & within or needs)] if needs else []
        markers += [contexts.likely(within)] if within and not within & set(markers) else []
        family = family_of(markers[-1]) if markers and random.random() < 0.92 else "marks"
        is_aimed = may_grow and needs and "{target}" not in phrase.text and len(phrase.text) < 70
        text = wording.with_series(phrase.text, random) if is_aimed else phrase.text
        pieces = fill(text, family, random)
        is_plotting = UNRELATED not in intent.labels
        label = next(a.label for a in possible if a.place == place and a.applies(set(markers)))
        if may_grow and is_plotting and "@" in label and random.random() < 0.03:
            pieces = wording.with_extra(pieces, random)
        is_open = may_grow and is_plotting and not call and text[-1] not in ".?!"
        pieces = wording.varied(pieces, random, is_open)
        context = self._context(label, markers, phrase.manner, pieces)
        right = [answer for answer in possible if answer.applies(context)]
        if ("{mark" in phrase.text or "{target}" in phrase.text) and family != "marks":
            kin = set(catalog().family(family)) | set(markers)
            right = [answer for answer in right if answer.applies(context & kin)]
        if random.random() < 0.03:  # the words alone
            context, right = set(), list(possible)
        stances = _stances(phrase)
        is_whole = len(text.split()) > 2 and not _PRONOUN.search(text)
        return Instance(
            pieces,
            frozenset(context),
            _by_place(right),
            phrase.manner if stances & WISHING else None,
            tagged=True,
            stances=stances,
            reference=Reference.NOTHING if is_whole or "{target}" in text else None,
        )

    def following(self, intent: Intent, phrase: Phrase, call: str = "") -> tuple[Instance, str]:
        """A follow-up with the subject that it goes on about, which is one of its labels'."""
        random, contexts = self._random, self._contexts
        by_call = subjects_of(intent)
        marker = call or contexts.likely(by_call)
        subject = marker.partition(":")[0]
        pieces = wording.varied(fill(phrase.text, family_of(marker), random), random, False)
        context = frozenset([*contexts.around([marker]), subject_marker(subject)])
        instance = Instance(
            pieces,
            context,
            _by_place(by_call[marker]),
            phrase.manner,
            tagged=True,
            stances=frozenset([Stance.DO]),
            reference=Reference.NAMED if "{both}" in phrase.text else Reference.LAST,
        )
        return instance, subject

    def _context(self, label: str, markers: list[str], manner: str, pieces: Pieces) -> set[str]:
        random, contexts = self._random, self._contexts
        if label == UNRELATED:
            return contexts.around([]) if random.random() < 0.8 else contexts.imports()
        element = element_of(label)
        if draws(label) and not markers and manner != "off":
            library = {"df": {"import:pd"}, "sns": {"import:sns", "import:pd"}}.get(
                element.partition(".")[0], set()
            )
            context = contexts.imports() if random.random() < 0.75 else contexts.around([])
            return context | library if random.random() < 0.85 else context
        function = function_of(element)
        is_there = 0.8 if manner in ("off", "more", "less") or "@" in element else 0.35
        is_free = not any(m.startswith(function) for m in markers) and not element_needs(element)
        if is_free and random.random() < is_there and not draws(function):
            markers = [*markers, function]
        context = contexts.around(markers)
        if function in context and random.random() < 0.2:
            context.add(element)
        for text, tag in pieces:
            if tag in (Tag.PANEL, Tag.SPARED_PANEL) and random.random() < 0.9:
                context |= contexts.call("trait:twin" if "axis" in text else "trait:panels")
        return context


def _amid_background(phrase: Phrase, ask: Callable[[Phrase], list[Instance]]) -> list[Instance]:
    found: list[Instance] = []
    for index, text in enumerate(_BACKGROUND.split(phrase.text)):
        if index % 2:
            found.append(background(text))
        elif re.search(r"\w", text) or text == phrase.text:
            found += ask(replace(phrase, text=text))
    return [*(p if p.text.endswith(" ") else p.then(" ") for p in found[:-1]), found[-1]]


def subjects_of(intent: Intent) -> dict[str, list[Answer]]:
    by_call: dict[str, list[Answer]] = defaultdict(list)
    for answer in (one for one in answers(intent) if one.label != UNRELATED):
        calls = [marker for marker in answer.needs if "." in marker]
        for marker in calls or [function_of(element_of(answer.label))]:
            by_call[marker].append(answer)
    return by_call


def draws(label: str) -> bool:
    return label != UNRELATED and is_new_plot(element_of(label))


def _stances(phrase: Phrase) -> frozenset[Stance]:
    if phrase.stance is not None:
        return _QUIET if phrase.stance == Stance.BACKGROUND else frozenset([phrase.stance])
    is_wish = wording.is_command(phrase.text) or "{" in phrase.text.replace("{mark", "")
    return frozenset([Stance.DO]) if is_wish or not _MAY_COMPLAIN.search(phrase.text) else WISHING


def _by_place(right: Sequence[Answer]) -> tuple[frozenset[str], ...]:
    places = sorted({answer.place for answer in right})
    return tuple(frozenset(a.label for a in right if a.place == place) for place in places[:3])
