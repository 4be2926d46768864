"""How parts bear on each other. The reading is given, so that no test depends on the model."""

from dataclasses import replace

import numpy as np
import pytest

from codemend_lsp.ranking.labels import Reference, Stance, Tag
from codemend_lsp.ranking.parts import Part
from codemend_lsp.ranking.ranker import Ranker, Ranking
from codemend_lsp.rewriting.change import apply_changes
from codemend_lsp.script.reader import Reader
from codemend_lsp.suggesting.suggester import Query, Suggester
from codemend_lsp.syntax.basics import Span
from codemend_lsp.understanding.mentions import script_names
from training.sweep.samples import marked_wish

RANKER = Ranker()
IMPORT = "import matplotlib.pyplot as plt\n"
LINES = """plt.plot(a, label="Tin", linewidth=4)
plt.plot(b, label="Lead")
plt.plot(c, label="Zinc")
"""
PANELS = """fig, (one, two) = plt.subplots(1, 2)
for metal in ["Tin", "Lead"]:
    one.plot(runs[metal], label=metal)
metals = ["Tin", "Lead"]
two.bar(metals, [0.2, 0.4])
"""


class Scripted:
    """A ranker that reads a request as it is told to. A part's vector is its beliefs."""

    def __init__(self, parts):
        self._parts = tuple(parts)

    def __getattr__(self, name):
        return getattr(RANKER, name)

    def read(self, text, names=frozenset()):
        return tuple(part for part in self._parts if part.text in text)

    def score(self, vector, context):
        return Ranking(RANKER, vector**2)


def part(marked, label, manner="set", reference=Reference.NOTHING):
    wish, beliefs = marked_wish(marked), np.full(len(RANKER.labels), 1e-9)
    for name, belief in label.items() if isinstance(label, dict) else [(label, 1)]:
        beliefs[RANKER.index[name]] = belief
    words, start = [], 0
    for word in wish.text.split(" "):
        tags = (tag for tag, span in wish.parts if span.start <= start < span.end)
        words.append((next(tags, Tag.PLAIN), Span(start, start + len(word))))
        start += len(word) + 1
    stances = {stance: float(stance == Stance.DO) for stance in Stance}
    return Part(wish.text, np.sqrt(beliefs), {manner: 1.0}, stances, reference, tuple(words))


def first_row(code, *parts, joint=" and "):
    request = joint.join(one.text for one in parts)
    return next(Suggester(Scripted(parts)).suggest(Query(Reader().read(IMPORT + code), request)))


def mend(code, *parts, **more):
    changes = first_row(code, *parts, **more).changes
    return apply_changes(IMPORT + code, changes).removeprefix(IMPORT)


def lines_with(text, code):
    return [number for number, line in enumerate(code.split("\n")) if text in line]


def test_a_place_at_the_start_holds_for_the_wishes_that_follow():
    log = part("in {p:the left panel} go log", "plt.yscale", "on")
    after = mend(PANELS, log, part("add a grid", "plt.grid", "on"))
    assert "one.grid(True)" in after
    assert after.count("grid(") == 1


def test_a_place_that_was_cut_off_goes_back_to_its_wish():
    place = part("but only on {p:the right one}", "plt.bar_label", "on")
    after = mend(PANELS, part("add a grid", "plt.grid", "on"), place, joint=", ")
    assert "two.grid(True)" in after
    assert after.count("grid(") == 1
    assert "bar_label" not in after


def test_that_panel_is_the_one_just_changed():
    label = part("call that panel {t:Share}", "plt.title")
    after = mend(PANELS, part("bars {v:red}", "plt.bar@color"), label)
    assert 'two.set_title("Share")' in after
    assert after.count("set_title") == 1


def test_the_same_again_for_another_series():
    again = part("the same for {s:Zinc}", "plt.plot@marker")
    after = mend(LINES, part("{s:Tin} {v:dotted}", "plt.plot@linestyle"), again)
    assert lines_with('linestyle=":"', after) == [0, 2]


def test_the_same_keyword_for_another_thing():
    too = part("the x label too", {"plt.xlabel@fontweight": 0.7, "plt.xlabel@color": 0.3})
    code = LINES + 'plt.title("Ore")\nplt.xlabel("Year")\n'
    after = mend(code, part("title {v:red}", "plt.title@color"), too)
    assert lines_with('color="red"', after) == [3, 4]


def test_names_that_were_cut_apart_share_the_value():
    second = part("{s:Zinc} in {v:gold}", "plt.plot@color")
    after = mend(LINES, part("highlight {s:Tin}", "plt.plot@color"), second)
    assert lines_with('color="gold"', after) == [0, 2]


def test_a_text_that_was_cut_apart_is_one_title():
    parts = part("title {t:Dig more}", "plt.title"), part("{t:sell less}", "plt.title")
    assert 'plt.title("Dig more, sell less")' in mend(LINES, *parts, joint=", ")


def test_a_look_is_taken_from_the_series_compared_with():
    after = mend(LINES, part("{s:Zinc} as thick as {s:Tin}", "plt.plot@linewidth", "more"))
    assert lines_with("linewidth=4", after) == [0, 2]
    after = mend(LINES, part("{s:Tin} the same colour as {s:Zinc}", "plt.plot@color"))
    assert lines_with('color="C2"', after) == [0, 2]


def test_an_emphasis_moves_to_another_series():
    code = (
        'ores = ["Tin", "Lead"]\nplt.bar(ores, y, color=["r" if o == "Tin" else "k" for o in ores])'
    )
    after = mend(code, part("stress {s:Lead} instead of {s:Tin}", "plt.bar@color"))
    assert after == code.replace('== "Tin"', '== "Lead"')


def test_a_series_has_its_colour_in_every_panel_unless_a_sort_of_mark_is_named():
    assert mend(PANELS, part("{s:Lead} {v:gold}", "plt.bar@color")).count('"gold"') == 2
    assert mend(PANELS, part("the {s:Lead} bar {v:gold}", "plt.bar@color")).count('"gold"') == 1


def test_a_wish_follows_a_category_to_its_new_name():
    rename = part("{s:Lead} to {t:Pb}", "rename-series")
    paint = part("that bar {v:gold}", "plt.bar@color", reference=Reference.LAST)
    code = 'ores = ["Tin", "Lead"]\nplt.bar(ores, [1, 2])'
    assert '"gold" if name == "Pb"' in mend(code, rename, paint)


def test_a_new_name_ends_at_the_next_old_one():
    after = mend(LINES, part("call {s:Tin} {t:Sn and Zinc Zn}", "rename-series"))
    assert after == LINES.replace("Tin", "Sn").replace("Zinc", "Zn") + "plt.legend()\n"


def test_a_wish_that_undoes_another_says_so():
    parts = part("title {v:red}", "plt.title@color"), part("heading {v:blue}", "plt.title@color")
    row = first_row(LINES + 'plt.title("Ore")', *parts)
    assert row.unread == ("red",)
    assert row.score < 0.3


def test_what_is_removed_is_not_brought_back():
    bold = part("bold titles", {"plt.suptitle@fontweight": 0.8, "plt.title@fontweight": 0.2}, "on")
    code = PANELS + 'one.set_title("Ore")\nfig.suptitle("Draft")\n'
    after = mend(code, part("no heading", "plt.suptitle", "off"), bold)
    assert "suptitle" not in after
    assert 'one.set_title("Ore", fontweight="bold")' in after


def test_the_rest_of_two_conditions():
    wishes = "{c:under 2} {v:red}", "{c:over 5} {v:blue}", "{r:the rest} {v:gray}"
    after = mend("plt.bar(x, y)", *(part(wish, "plt.bar@color") for wish in wishes))
    assert '"blue" if value > 5 else "red" if value < 2 else "gray"' in after


@pytest.mark.parametrize(
    ("heights", "limits", "is_sure"),
    [("[0.2, 0.4]", "(0, 0.5)", True), ("[20, 40]", "(0, 50)", True), ("load()", "(0, 50)", False)],
)
def test_limits_in_percent_suit_the_data(heights, limits, is_sure):
    row = first_row(f"plt.bar(x, {heights})", part("from {v:0 to 50%}", "plt.ylim"))
    assert (row.code, row.score >= 0.7) == (f"plt.ylim{limits}", is_sure)


def test_two_texts_go_to_the_axes_in_the_order_named():
    after = mend(LINES, part("y and x are {t:Tons and Year}", "axis-labels"))
    assert after.endswith('plt.xlabel("Year")\nplt.ylabel("Tons")\n')


def test_a_legend_s_list_becomes_labels_when_its_order_changes():
    code = 'plt.plot(a)\nplt.plot(b)\nplt.legend(["Ebb", "Flood"], loc="best")'
    after = mend(code, part("{s:Flood} first", "legend-entry-first"))
    assert after.startswith('plt.plot(a, label="Ebb")\nplt.plot(b, label="Flood")\nplt.legend(loc=')
    assert "handles=" in after


def test_the_rest_apart_from_one_spares_those_named_too():
    rest = part("{r:the rest} but {e:Zinc} {v:gray}", "plt.plot@color")
    after = mend(LINES, part("{s:Tin} {v:red}", "plt.plot@color"), rest)
    assert (lines_with('"red"', after), lines_with('"gray"', after)) == ([0], [1])


@pytest.mark.parametrize(
    ("words", "is_sure"),
    [
        ("the bars", True),
        ("the first one", False),
        ("the tallest bar", False),
        ("bars over the cap", False),
        ("those on the left", False),
    ],
)
def test_aiming_words_that_the_model_did_not_mark_lower_the_score(words, is_sure):
    code = "fig, (one, two) = plt.subplots(1, 2)\none.bar(x, a)\ntwo.bar(x, b)"
    assert (first_row(code, part(f"{words} {{v:red}}", "plt.bar@color")).score >= 0.7) == is_sure


def test_it_is_the_mark_just_added_and_not_its_series():
    paint = part("make it {v:gold}", "plt.plot@color", reference=Reference.LAST)
    after = mend(LINES, part("a trend for {s:Lead}", "trend-line", "on"), paint)
    (painted,) = (line for line in after.split("\n") if "gold" in line)
    assert "label=" not in painted


def test_a_torn_reference_after_a_list_is_to_all_of_it():
    tin, lead = (part(f"{{s:{name}}} {{v:green}}", "plt.plot@color") for name in ("Tin", "Lead"))
    last = part("with {v:dotted} strokes", "plt.plot@linestyle", reference=Reference.LAST)
    assert lines_with('linestyle=":"', mend(LINES, tin, lead, last)) == [1]
    torn = replace(last, gathering=0.4)
    assert lines_with('linestyle=":"', mend(LINES, tin, lead, torn)) == [0, 1]


@pytest.mark.parametrize("count", ["four", "{v:four}"])
def test_a_count_belongs_to_the_rank_that_follows_it(count):
    wish = part(f"paint the {count} {{c:longest}} {{v:navy}}", "plt.bar@color")
    row = first_row("plt.bar(list('abcdef'), [3, 9, 5, 7, 8, 1])\n", wish)
    assert not row.unread
    assert "[-4" in "".join(change.text for change in row.changes)


def test_an_unmarked_name_in_a_list_is_meant_too():
    wish = part("the Tin trace and the {s:Zinc} trace {v:dotted}", "plt.plot@linestyle")
    assert lines_with('linestyle=":"', mend(LINES, wish)) == [0, 2]


def test_a_second_new_name_that_holds_its_old_one():
    after = mend(LINES, part("name {s:Tin} {t:Soft} and {t:Zinc Hard}", "rename-series"))
    assert (lines_with('"Soft"', after), lines_with('"Hard"', after)) == ([0], [2])


def test_a_name_within_an_example_singles_out_nothing():
    code = (
        'for ore in ["Tin ore", "Lead ore", "Slag"]:\n    plt.scatter(x[ore], y[ore], label=ore)\n'
    )
    wish = part("count each ore in the key, as in {t:Tin ore: 9}", "legend-counts", "on")
    query = Query(Reader().read(IMPORT + code), wish.text)
    assert not Suggester(Scripted([wish])).main_intent(query).target.singles_out


def test_a_name_is_known_without_its_greek_letter():
    script = Reader().read(IMPORT + 'plt.plot(a, label="βactin")\n')
    assert script_names("hide actin", script, tuple) == {"actin"}


def test_removing_the_side_that_is_excepted_is_doubted():
    plain = first_row(LINES, part("lose the left edge", "left-spine", "off"))
    spared = first_row(LINES, part("lose all edges except the left", "left-spine", "off"))
    assert spared.score < 0.7 < plain.score


def test_an_unmarked_ordinal_in_a_list_is_meant_too():
    wish = part("the second and {s:third} traces {v:dotted}", "plt.plot@linestyle")
    assert lines_with('linestyle=":"', mend(LINES, wish)) == [1, 2]


def test_the_noun_after_the_rest_is_no_series():
    rest = part("{r:the remaining} {s:metals} {v:silver}", "plt.plot@color")
    after = mend(LINES, part("{s:Lead} {v:navy}", "plt.plot@color"), rest)
    assert lines_with("silver", after) == [0, 2]


def test_each_series_takes_the_name_that_follows_it():
    after = mend(LINES, part("name {s:Tin} {t:solder} and {s:Zinc} {t:coating}", "rename-series"))
    assert (lines_with('"solder"', after), lines_with('"coating"', after)) == ([0], [2])


def test_a_wish_for_another_choice_is_no_repeat():
    save = part("export at {v:200} dpi", "plt.savefig@dpi")
    beliefs = {"plt.savefig@dpi": 0.7, "plt.savefig@bbox_inches": 0.3}
    crop = part("cropped closely", beliefs, "'tight'", Reference.LAST)
    assert 'bbox_inches="tight"' in mend(LINES + 'plt.savefig("ores.png")\n', save, crop)


def story(text, label):
    stances = {stance: float(stance == Stance.BACKGROUND) for stance in Stance}
    told = part(text, label)
    return Part(told.text, told.vector, told.manners, stances, told.reference, told.words)


@pytest.mark.parametrize(("heard", "left"), [(0.02, "plt.legend()"), (1e-5, "")])
def test_an_open_wish_may_mean_the_detail_just_described(heard, left):
    told = story("A heading sits over my entries.", "plt.legend@title")
    wish = part("Lose it", {"plt.legend": 0.97, "plt.legend@title": heard}, "off")
    after = mend(LINES + "plt.legend(title='Ore')\n", told, wish, joint=" ")
    assert after.removeprefix(LINES).strip() == left


def test_a_format_that_may_be_a_further_copy_keeps_the_first_file():
    wish = part("a {v:pdf} besides", {"save-as-pdf": 0.8, "save-again": 0.2})
    after = mend(LINES + "plt.savefig('ore.png')\n", wish)
    assert "ore.png" in after
    assert "ore.pdf" in after


def test_an_axis_chosen_by_habit_is_not_sure():
    wish = part("a tick every {v:5}", {"y-tick-step": 0.7, "x-tick-step": 0.3})
    assert first_row(LINES, wish).score < 0.7


def test_figures_of_groups_are_titled_each_with_its_name():
    code = "import pandas as pd\nores = pd.read_csv('o.csv')\nores.groupby('mine').plot()\n"
    assert "set_title(name)" in mend(code, part("head them", "plt.suptitle", "on"))
