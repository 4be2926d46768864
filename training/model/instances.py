"""One pass of training instances, most of them from the phrasebook."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from random import Random

from codemend_lsp.catalog.cookbook import element_of, function_of, is_new_plot
from codemend_lsp.catalog.library import catalog
from codemend_lsp.ranking.labels import UNRELATED, Tag, subject_marker
from codemend_lsp.understanding.lexicon import is_command
from training.corpus.store import MinedFigure
from training.model import wording
from training.model.contexts import Contexts
from training.model.instance import Instance
from training.model.mined import Mined
from training.phrasebook.answers import Answer, answers, element_needs, members
from training.phrasebook.filling import Pieces, family_of, fill
from training.phrasebook.reading import Intent, Phrase


class Instances:
    def __init__(
        self, intents: Sequence[Intent], figures: Sequence[MinedFigure], random: Random
    ) -> None:
        self._random = random
        self._contexts = Contexts(figures, random)
        self.mined = Mined(figures, self._contexts, random)
        usable = [
            (intent, phrase)
            for intent in intents
            for phrase in intent.phrases
            if answers(intent) and not phrase.held_out
        ]
        self._phrases = [pair for pair in usable if not pair[0].follows]
        self._follow_ups = [pair for pair in usable if pair[0].follows]
        self._joinable = [
            (intent, phrase)
            for intent, phrase in self._phrases
            if UNRELATED not in intent.labels
            and phrase.text.count(" ") < 11
            and "," not in phrase.text
        ]
        self._by_file: dict[str, list[tuple[Intent, Phrase]]] = defaultdict(list)
        for pair in self._joinable:
            self._by_file[
                "new" if _is_new_plot(answers(pair[0])[0].label) else pair[0].place
            ].append(pair)
        self._by_function: dict[str, list[tuple[Intent, Phrase]]] = defaultdict(list)
        for pair in self._joinable:
            self._by_function[function_of(element_of(answers(pair[0])[0].label))].append(pair)

    def one_pass(self, descriptions: Mapping[str, str], unrelated: Sequence[str]) -> list[Instance]:
        random = self._random
        found = [self._typed(self.asked(intent, phrase)) for intent, phrase in self._phrases]
        found = [self._after_another(one) if random.random() < 0.25 else one for one in found]
        found += [self._several() for _ in range(len(found) // 6)]
        found += [self._typed(self._following(*pair)[0]) for pair in self._follow_ups]
        followed = (self._followed(*pair) for pair in self._follow_ups if random.random() < 0.6)
        found += filter(None, followed)
        found += [self._typed(self._restated()) for _ in range(len(found) // 25)]
        found += [self._typed(self.asked(*pair)) for pair in self._by_file["new"]]
        found += [self._typed(self.asked(*pair)) for pair in self._negated()]
        elements = random.sample(sorted(descriptions), len(descriptions) // 3)
        found += [self.mined.described(element, descriptions[element]) for element in elements]
        found += [instance for instance in self.mined.commented() if random.random() < 0.3]
        for text in random.sample(unrelated, min(len(unrelated), 400)):
            context = frozenset(self._contexts.around([]))
            found.append(
                Instance([(text, Tag.PLAIN)], context, (frozenset([UNRELATED]),), weight=0.5)
            )
        return [replace(one, names=wording.in_script(one.pieces, random)) for one in found]

    def asked(self, intent: Intent, phrase: Phrase) -> Instance:
        """The phrase, of a script that one of its answers applies to."""
        random, contexts, possible = self._random, self._contexts, answers(intent)
        places = sorted({answer.place for answer in possible})
        place = random.choices(places, [1 / (1 + order) for order in range(len(places))])[0]
        needs = frozenset().union(*(a.needs for a in possible if a.place == place))
        within = {member for name in intent.within for member in members(name)}
        markers = [contexts.likely(needs & within or needs)] if needs else []
        markers += [contexts.likely(within)] if within and not within & set(markers) else []
        family = family_of(markers[-1]) if markers and random.random() < 0.92 else "marks"
        text = wording.with_series(phrase.text, random) if needs else phrase.text
        pieces = fill(text, family, random)
        is_plotting = UNRELATED not in intent.labels
        label = next(a.label for a in possible if a.place == place and a.applies(set(markers)))
        if is_plotting and "@" in label and random.random() < 0.03:
            pieces = wording.with_extra(pieces, random)
        pieces = wording.varied(pieces, random, is_plotting)
        context = self._context(label, markers, phrase.manner, pieces)
        right = [answer for answer in possible if answer.applies(context)]
        if "{mark" in phrase.text and family != "marks":
            kin = set(catalog().family(family)) | set(markers)
            right = [answer for answer in right if answer.applies(context & kin)]
        if random.random() < 0.03:  # the words alone
            context, right = set(), list(possible)
        return Instance(pieces, frozenset(context), _by_place(right), phrase.manner, tagged=True)

    def _context(self, label: str, markers: list[str], manner: str, pieces: Pieces) -> set[str]:
        random, contexts = self._random, self._contexts
        if label == UNRELATED:
            return contexts.around([]) if random.random() < 0.8 else contexts.imports()
        element = element_of(label)
        if _is_new_plot(label) and not markers and manner != "off":
            library = {"df": {"import:pd"}, "sns": {"import:sns", "import:pd"}}.get(
                element.partition(".")[0], set()
            )
            context = contexts.imports() if random.random() < 0.75 else contexts.around([])
            return context | library if random.random() < 0.85 else context
        function = function_of(element)
        is_there = 0.8 if manner in ("off", "more", "less") or "@" in element else 0.35
        if not any(marker.startswith(function) for marker in markers) and not element_needs(
            element
        ):
            markers = (
                [*markers, function]
                if random.random() < is_there and not _is_new_plot(function)
                else markers
            )
        context = contexts.around(markers)
        if function in context and random.random() < 0.2:
            context.add(element)
        for text, tag in pieces:
            if tag == Tag.PANEL and random.random() < 0.9:
                context |= contexts.call("trait:twin" if "axis" in text else "trait:panels")
        return context

    def _typed(self, instance: Instance) -> Instance:
        is_plotting = UNRELATED not in instance.answers[0]
        return replace(instance, pieces=wording.typed(instance.pieces, self._random, is_plotting))

    def _several(self) -> Instance:
        random = self._random
        pairs = [random.choice(self._by_file["new"] if random.random() < 0.3 else self._joinable)]
        for _ in range(random.choice([1, 1, 1, 1, 2])):
            kin = self._by_file.get(pairs[0][0].place) if random.random() < 0.4 else None
            pairs.append(random.choice(kin or self._joinable))
        wishes = [self.asked(*pair) for pair in pairs]
        if random.random() < 0.08 and UNRELATED not in (restated := self._restated()).answers[0]:
            wishes[0] = restated
        pieces = wording.joined([wish.pieces for wish in wishes], random)
        return self._together(wishes, pieces, frozenset().union(*(w.context for w in wishes)))

    def _together(
        self, wishes: Sequence[Instance], pieces: Pieces, context: frozenset[str]
    ) -> Instance:
        right = tuple(wish.answers[0] for wish in wishes)
        typed = wording.typed(pieces, self._random)
        return Instance(typed, context, right, tagged=True, weight=0.3, ordered=False)

    def _after_another(self, instance: Instance) -> Instance:
        """A wish that says what it is about means the same, whatever the subject was."""
        called = sorted(m for m in instance.context if "." in m and not {"@", ":"} & set(m))
        labels = instance.answers[0] - {UNRELATED}
        own = [name for name in called if any(function_of(element_of(a)) == name for a in labels)]
        subjects = own if own and self._random.random() < 0.4 else called
        marker = [subject_marker(self._random.choice(subjects))] if subjects else []
        return replace(instance, context=instance.context.union(marker))

    def _following(self, intent: Intent, phrase: Phrase) -> tuple[Instance, str]:
        """A follow-up with the subject that it goes on about, which is one of its labels'."""
        random, contexts, possible = self._random, self._contexts, answers(intent)
        by_call: dict[str, list[Answer]] = defaultdict(list)
        for answer in possible:
            calls = [marker for marker in answer.needs if "." in marker]
            for marker in calls or [function_of(element_of(answer.label))]:
                by_call[marker].append(answer)
        marker = contexts.likely(by_call)
        subject = marker.partition(":")[0]
        pieces = wording.varied(fill(phrase.text, family_of(marker), random), random, False)
        context = frozenset([*contexts.around([marker]), subject_marker(subject)])
        right = _by_place(by_call[marker])
        return Instance(pieces, context, right, phrase.manner, tagged=True), subject

    def _followed(self, intent: Intent, phrase: Phrase) -> Instance | None:
        """A wish and its follow-up in one sentence."""
        second, subject = self._following(intent, phrase)
        if subject not in self._by_function:
            return None
        first = self.asked(*self._random.choice(self._by_function[subject]))
        pieces = wording.followed(first.pieces, second.pieces, self._random)
        return self._together([first, second], pieces, first.context)

    def _negated(self) -> Iterator[tuple[Intent, Phrase]]:
        """A few commands to switch something on, with "don't" before them."""
        for intent, phrase in self._phrases:
            is_plain = phrase.manner == "on" and is_command(phrase.text) and "," not in phrase.text
            if (
                is_plain
                and self._random.random() < 0.25
                and any(p.manner == "off" for p in intent.phrases)
            ):
                opening = self._random.choice(["don't", "do not", "dont", "no need to"])
                yield intent, Phrase("off", f"{opening} {phrase.text[0].lower()}{phrase.text[1:]}")

    def _restated(self) -> Instance:
        """One wish said twice, as a complaint and its remedy are: nothing joins two wishes."""
        random = self._random
        intent, phrase = random.choice(self._phrases)
        alike = (p for p in intent.phrases if p.manner == phrase.manner and not p.held_out)
        plain = [p.text for p in alike if "{" not in p.text and not is_command(p.text)]
        if not plain or "{mark" in phrase.text:
            return self.asked(intent, phrase)
        first = random.choice(plain)
        if random.random() < 0.5:
            return self.asked(intent, replace(phrase, text=f"{first}, {phrase.text}"))
        text = f"{first}{random.choice('..?!')} {phrase.text[0].upper()}{phrase.text[1:]}"
        return self.asked(intent, replace(phrase, text=text))


def _by_place(right: Sequence[Answer]) -> tuple[frozenset[str], ...]:
    places = sorted({answer.place for answer in right})
    return tuple(frozenset(a.label for a in right if a.place == place) for place in places[:3])


def _is_new_plot(label: str) -> bool:
    return label != UNRELATED and is_new_plot(element_of(label))
