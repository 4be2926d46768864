"""One pass of training requests: phrases alone, joined, and among words that ask for nothing."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from dataclasses import replace
from random import Random

from codemend_lsp.catalog.cookbook import element_of, function_of
from codemend_lsp.catalog.library import catalog
from codemend_lsp.ranking.labels import UNRELATED, Reference, Stance, Tag, subject_marker
from codemend_lsp.understanding.mentions import possible_names
from training.charts.requests import sample as chart_request
from training.corpus.store import MinedFigure
from training.model import wording
from training.model.contexts import Contexts
from training.model.instance import WISHING, Instance, Request, background
from training.model.mined import Mined
from training.model.phrased import Phrased, draws, subjects_of
from training.phrasebook.answers import answers
from training.phrasebook.filling import fill, remarks
from training.phrasebook.reading import SLOT, Intent, Phrase
from training.phrasebook.whole import WholeRequest

Pair = tuple[Intent, Phrase]
Parts = list[Instance]

_FAMILIES = ("lines", "lines", "lines", "bars", "bars", "points", "points", "histograms", "pies")
_ALTERING = ("change", "move", "modify", "adjust", "resize", "rename", "replace", "sort", "swap")
_SPECIFIED = ("requirements.txt", "saving.txt", "style.txt", "figure.txt")
_NEW_REPEATS = 4  # of a label's phrases, where training goes on from a model that lacks it
_WHOLE_REPEATS = 2


class Requests:
    def __init__(
        self,
        intents: Sequence[Intent],
        whole: Sequence[WholeRequest],
        figures: Sequence[MinedFigure],
        random: Random,
    ) -> None:
        self._random, self._whole = random, whole
        self._contexts = Contexts(figures, random)
        self._phrased = Phrased(self._contexts, random)
        self.mined = Mined(figures, self._contexts, random)
        usable = [(i, p) for i in intents for p in i.phrases if answers(i) and not p.held_out]
        self._follow_ups = [pair for pair in usable if pair[0].follows]
        self._phrases = [pair for pair in usable if not pair[0].follows]
        self._aimed = [pair for pair in self._phrases if "{target}" in pair[1].text]
        self._keeping = [pair for pair in self._phrases if pair[1].stance == Stance.KEEP]
        self._joinable = [pair for pair in self._phrases if _is_joinable(pair)]
        self._commands = [pair for pair in self._joinable if wording.is_command(pair[1].text)]
        self._plots = [
            pair
            for pair in self._joinable
            if "{x" in pair[1].text and draws(answers(pair[0])[0].label)
        ]
        self._by_file = _grouped(self._joinable, lambda pair: pair[0].place)
        stated = (
            pair for place in _SPECIFIED for pair in self._by_file[place] if "{" in pair[1].text
        )
        self._terse = [
            pair
            for pair in stated
            if not wording.is_command(pair[1].text) and pair[1].text.count(" ") < 6
        ]
        self._messages = [pair for pair in self._phrases if _is_message(pair)]
        self._by_meaning = _grouped(self._joinable, _meaning)
        self._by_function = _grouped(self._joinable, _function)
        self._by_verb = _grouped(self._commands, _verb)
        self._by_frame = _grouped(self._commands, _frame)
        self._of_series = [pair for pair in self._follow_ups if pair[0].place == "targets.txt"]

    def one_pass(
        self, descriptions: Mapping[str, str], unrelated: Sequence[str], known: Set[str]
    ) -> list[Request]:
        """`known` are the labels that the model has learnt before, if any."""
        random = self._random
        new = [pair for pair in self._phrases if known and answers(pair[0])[0].label not in known]
        found = [self._around(pair) for pair in [*self._phrases, *new * (_NEW_REPEATS - 1)]]
        found += [self._around(pair) for pair in self._aimed * 8]
        found += [self._followed(*pair) for pair in self._follow_ups]
        found += [self._phrased.whole(one) for one in self._whole for _ in range(_WHOLE_REPEATS)]
        found += [self._retold(pair) for pair in self._messages if random.random() < 0.6]
        found += [self._plot_and_more() for _ in range(len(self._phrases) // 16)]
        found += [self._specifications() for _ in range(len(self._phrases) // 60)]
        found += [self._around(pair) for pair in self._keeping * 2]
        found += [self._several_targets() for _ in range(len(self._phrases) // 7)]
        for vary, share in (
            (self._negated, 0.07),
            (self._elided, 0.25),
            (self._sharing_words, 0.1),
            (self._restated, 0.05),
        ):
            found += [vary(*pair) for pair in self._commands if random.random() < share]
        removing = [pair for pair in self._commands if pair[1].manner == "off"]
        found += [self._negated(*pair) for pair in removing if random.random() < 0.4]
        found = [wording.typed(self._with_subjects(parts), random) for parts in found if parts]
        elements = random.sample(sorted(descriptions), len(descriptions) // 6)
        found += [[self.mined.described(element, descriptions[element])] for element in elements]
        found += [[instance] for instance in self.mined.commented() if random.random() < 0.15]
        charts = [self._chart() for _ in range(len(self._phrases) // 24)]
        for text in random.sample(unrelated, min(len(unrelated), 200)):
            context, right = frozenset(self._contexts.around([])), (frozenset([UNRELATED]),)
            stances = frozenset(Stance)
            found.append([Instance([(text, Tag.PLAIN)], context, right, None, False, 0.5, stances)])
        return charts + [Request(tuple(p), wording.in_script(p, random)) for p in found]

    def _chart(self) -> Request:
        """One wish, however many clauses it has. The chart reader takes it apart."""
        random, (text, names) = self._random, chart_request(self._random)
        context = {"import:pd"} | (self._contexts.around([]) if random.random() < 0.12 else set())
        right, stances = (frozenset(["chart"]),), frozenset([Stance.DO])
        parts = [
            Instance(
                [(text, Tag.PLAIN)], frozenset(context), right, "on", stances=stances, whole=True
            )
        ]
        if random.random() < 0.1:
            parts = wording.joined(
                [
                    parts,
                    self._phrased.parts(
                        *random.choice(self._by_file["labels.txt"] + self._by_file["titles.txt"])
                    ),
                ],
                random,
            )
        return Request(tuple(parts), frozenset(n for word in names for n in possible_names(word)))

    def _around(self, pair: Pair) -> Parts:
        """The phrase alone, with other wishes, or in a chatty message."""
        random, chance = self._random, self._random.random()
        parts = self._phrased.parts(*pair)
        if "{b:" in pair[1].text:
            return parts
        if (chance < 0.2 and _is_joinable(pair)) or (chance < 0.5 and _is_foreign(pair)):
            others = [self._other(pair) for _ in range(random.choice([1, 1, 1, 2, 2, 3]))]
            wishes = [parts, *(self._phrased.parts(*other) for other in others)]
            random.shuffle(wishes)
            parts = wording.joined(wishes, random)
        elif chance < 0.6 and pair[1].stance == Stance.KEEP:
            parts = self._with_kept(self._phrased.parts(*random.choice(self._joinable)), parts)
        return self._chatty(parts) if random.random() < 0.06 else parts

    def _other(self, pair: Pair) -> Pair:
        chance = self._random.random()
        kin = self._by_file[pair[0].place] if chance < 0.25 else []
        kin = self._by_verb[_verb(pair)] if chance > 0.85 else kin
        kin = self._aimed if 0.25 < chance < 0.3 else kin
        return self._random.choice(kin or self._joinable)

    def _plot_and_more(self) -> Parts:
        """A new plot, and then what it is to have."""
        others = self._random.choices(self._commands, k=self._random.choice([1, 1, 2]))
        pairs = [self._random.choice(self._plots), *others]
        return wording.joined([self._phrased.parts(*pair) for pair in pairs], self._random)

    def _specifications(self) -> Parts:
        """Items without a verb, as a journal lists them."""
        random, terse = self._random, self._terse
        first, *others = (
            self._phrased.parts(*pair) for pair in random.sample(terse, random.randint(2, 5))
        )
        for other in others:
            join = random.choice([", ", ", ", ", ", ", ", "; ", " and ", ". ", " with "])
            first = wording.linked(first, join, other)
        heading = background(random.choice(remarks()["headings"])).then(" ")
        return [heading, *first] if random.random() < 0.45 else first

    def _with_kept(self, wish: Parts, kept: Parts) -> Parts:
        join = self._random.choice([", ", ", but ", " but ", ". ", "; ", " and ", " - ", ", just "])
        first, second = (wish, kept) if self._random.random() < 0.7 else (kept, wish)
        return wording.linked(first, join, second)

    def _chatty(self, parts: Parts) -> Parts:
        random, said = self._random, remarks()
        done = fill(random.choice(self._commands)[1].text, "marks", random)
        tried = random.choice(said["tried"]).format("".join(text for text, _ in done))
        before = random.sample(said["before"], random.choice([0, 1, 1, 2]))
        before += [tried] * (random.random() < 0.35)
        after = random.sample(said["after"], random.choice([0, 1, 1] if before else [1, 2]))
        return [
            *(background(text).then(" ") for text in before),
            *wording.as_sentence(parts, random),
            *(background(text).then(" ") for text in after),
        ]

    def _retold(self, pair: Pair) -> Parts:
        """Some of a message's background, around another wording of its wish."""
        random, kin = self._random, self._by_meaning[_meaning(pair)]
        told = self._phrased.parts(*pair)
        wishes = [at for at, part in enumerate(told) if part.answers]
        if not kin or len(wishes) != 1:
            return []
        before, after = (
            [part if part.text.endswith(" ") else part.then(" ") for part in side]
            for side in (told[: wishes[0]], told[wishes[0] + 1 :])
        )
        before, after = ([p for p in side if random.random() < 0.75] for side in (before, after))
        wish = wording.as_sentence(self._phrased.parts(*random.choice(kin)), random)
        return [*before, *wish, *after]

    def _followed(self, intent: Intent, phrase: Phrase) -> Parts:
        """A follow-up after a wish about its subject, or alone, as with the cursor on that."""
        second, subject = self._phrased.following(intent, phrase)
        if not self._by_function[subject] or self._random.random() < 0.35:
            return [second]
        first = self._phrased.parts(*self._random.choice(self._by_function[subject]))
        return wording.followed(first, second, self._random)

    def _several_targets(self) -> Parts:
        """ "Adam red and SGD black, both dashed", and "the top three blue, the rest grey"."""
        random = self._random
        family = catalog().family(random.choice(_FAMILIES))
        call = self._contexts.likely(set(family))
        first = self._fitting(self._aimed, call)
        wishes = [self._phrased.parts(*first, call)]
        for _ in range(random.choice([0, 1, 1, 1, 2])):
            is_alike = random.random() < 0.65
            kin = [pair for pair in self._aimed if pair[0].labels == first[0].labels]
            intent, phrase = self._fitting(kin if is_alike else self._aimed, call)
            phrase = (
                first[1] if is_alike and intent is first[0] and "{" in first[1].text else phrase
            )
            is_rest = random.random() < 0.3
            text = phrase.text.replace("{target}", "{rest}" if is_rest else "{name}")
            is_whole = random.random() < 0.3
            wishes.append(
                self._phrased.parts(
                    intent, phrase if is_whole else replace(phrase, text=text), call
                )
            )
            if is_rest:
                break
        if random.random() < 0.12:
            wishes.insert(random.choice([0, len(wishes)]), self._kept_series())
        parts = wording.joined(wishes, random)
        fitting = [pair for pair in self._of_series if call in subjects_of(pair[0])]
        if fitting and random.random() < 0.35:
            parts = wording.followed(
                parts, self._phrased.following(*random.choice(fitting), call)[0], random
            )
        return parts

    def _fitting(self, pairs: Sequence[Pair], call: str) -> Pair:
        for _ in range(100):
            pair = self._random.choice(pairs)
            if any(answer.applies({call}) for answer in answers(pair[0])):
                return pair
        return next(p for p in self._aimed if any(a.applies({call}) for a in answers(p[0])))

    def _kept_series(self) -> Parts:
        pairs = [pair for pair in self._keeping if "{s" in pair[1].text or "{name" in pair[1].text]
        return self._phrased.parts(*self._random.choice(pairs))

    def _negated(self, intent: Intent, phrase: Phrase) -> Parts:
        """ "Don't add a grid" is a wish; "don't remove the grid" protects it."""
        opening = self._random.choice(
            ["don't", "do not", "dont", "no need to", "please don't", "never"]
        )
        text = f"{opening} {phrase.text[0].lower()}{phrase.text[1:]}"
        if phrase.manner == "on" and any(p.manner == "off" for p in intent.phrases):
            return self._phrased.parts(intent, Phrase("off", text, Stance.DO))
        if (
            phrase.manner not in ("off", "more", "less")
            and _verb((intent, phrase))[0] not in _ALTERING
        ):
            return []
        kept = self._phrased.parts(intent, Phrase("set", text, Stance.KEEP))
        other = self._phrased.parts(*self._random.choice(self._joinable))
        return self._with_kept(other, kept) if self._random.random() < 0.4 else kept

    def _elided(self, intent: Intent, phrase: Phrase) -> Parts:
        """ "Title A on the left plot and B on the right": the second wish is only its value."""
        slots = [slot for slot in SLOT.finditer(phrase.text) if slot[1] not in ("mark", "marks")]
        if len(slots) != 1 or slots[0][2] or slots[0].end() != len(phrase.text):
            return []
        where = self._random.choice([" on {panel}", " for {panel}", " in {panel}"])
        first = self._phrased.asked(intent, replace(phrase, text=phrase.text + where))
        pieces = fill(slots[0][0] + where, "marks", self._random)
        if self._random.random() < 0.5:
            pieces = [(re.sub(r" (sub)?(plot|panel|chart|graph)$", "", t), g) for t, g in pieces]
        second = replace(first, pieces=pieces, reference=Reference.NOTHING)
        return [first.then(self._random.choice([" and ", " and ", ", "])), second]

    def _sharing_words(self, intent: Intent, phrase: Phrase) -> Parts:
        """ "Make the title and the x label bold", from two phrases that start and end alike."""
        other = self._random.choice(self._by_frame[_frame((intent, phrase))])
        words, others = phrase.text.split(), other[1].text.split()
        shared = next(
            n
            for n, (a, b) in enumerate(zip([*words[::-1], 0], [*others[::-1], 1], strict=False))
            if a != b
        )
        head = words[: len(words) - shared]
        is_noun = 2 < len(head) < 6 and head[1] == others[1] == "the" and "{" not in " ".join(head)
        if not is_noun or not shared or _function(other) == _function((intent, phrase)):
            return []
        first = self._phrased.asked(intent, replace(phrase, text=" ".join(head)))
        rest = " ".join(others[self._random.choice([1, 2]) :])
        second = self._phrased.asked(other[0], replace(other[1], text=rest))
        stances = frozenset([Stance.DO])
        first = replace(first, reference=Reference.NEXT, stances=stances)
        return [first.then(" and "), replace(second, stances=stances)]

    def _restated(self, intent: Intent, phrase: Phrase) -> Parts:
        """A complaint and its remedy are one wish."""
        alike = [p for p in intent.phrases if p.manner == phrase.manner and not p.held_out]
        plain = [p.text for p in alike if "{" not in p.text and wording.is_complaint(p.text)]
        if not plain or "{mark" in phrase.text:
            return []
        join = self._random.choice([", ", ", ", ". ", ". ", ", so ", " - "])
        complaint = background(self._random.choice(plain))
        return wording.linked([complaint], join, self._phrased.parts(intent, phrase))

    def _with_subjects(self, parts: Parts) -> Parts:
        """A wish that says what it is about means the same, whatever the subject was."""
        return [
            replace(part, context=part.context.union(self._subject(part)))
            if index and part.answers and part.reference not in (Reference.LAST, Reference.NAMED)
            else part
            for index, part in enumerate(parts)
        ]

    def _subject(self, part: Instance) -> Iterator[str]:
        called = sorted(m for m in part.context if "." in m and not {"@", ":"} & set(m))
        labels = part.answers[0] - {UNRELATED}
        own = [name for name in called if any(function_of(element_of(a)) == name for a in labels)]
        if subjects := own if own and self._random.random() < 0.4 else called:
            yield subject_marker(self._random.choice(subjects))


def _is_joinable(pair: Pair) -> bool:
    intent, phrase = pair
    is_wish = UNRELATED not in intent.labels and phrase.stance in (None, *WISHING)
    return is_wish and phrase.text.count(" ") < 16 and not re.search(r",|\{b:|[.?]$", phrase.text)


def _is_message(pair: Pair) -> bool:
    return "{b:" in pair[1].text and pair[1].stance in (None, *WISHING)


def _meaning(pair: Pair) -> tuple[str, str]:
    return pair[0].labels[0], pair[1].manner


def _is_foreign(pair: Pair) -> bool:
    """A wish that no edit can meet."""
    return UNRELATED in pair[0].labels and pair[1].stance is None and "{b:" not in pair[1].text


def _function(pair: Pair) -> str:
    return function_of(element_of(answers(pair[0])[0].label))


def _verb(pair: Pair) -> tuple[str, str]:
    return pair[1].text.split()[0].lower(), pair[1].manner


def _frame(pair: Pair) -> tuple[str, ...]:
    return *_verb(pair), pair[1].text.split()[-1]


def _grouped(pairs: Sequence[Pair], key: Callable[[Pair], object]) -> dict[object, list[Pair]]:
    found: dict[object, list[Pair]] = defaultdict(list)
    for pair in pairs:
        found[key(pair)].append(pair)
    return found
