from dataclasses import replace

import pytest

from codemend_lsp.ranking.labels import Stance, Tag
from codemend_lsp.ranking.ranker import Ranker
from codemend_lsp.script.reader import Reader
from codemend_lsp.suggesting.query import Query
from codemend_lsp.syntax.basics import Span
from codemend_lsp.understanding.premises import with_premises
from codemend_lsp.understanding.reading import understand
from codemend_lsp.understanding.values import Values
from codemend_lsp.understanding.wish import Wish

RANKER = Ranker()
SETTING = Query(Reader().read("import matplotlib.pyplot as plt\nplt.plot([1, 90])\n"), "").setting
LIMIT = Wish("the red fuse blows at 70", ((Tag.VALUE, Span(22, 24)),))


def after_limit(request):
    (wish,) = understand(RANKER, request, SETTING)
    fact = replace(wish, stance=Stance.BACKGROUND, wish=LIMIT, values=Values(LIMIT))
    return with_premises([fact, wish])[-1].values


def test_a_new_mark_takes_its_place_from_the_sentence_before_and_nothing_else():
    values = after_limit("draw a horizontal line")
    assert [one.source for one in values.of("number")] == ["70"]
    assert not values.of("colour")


@pytest.mark.parametrize(
    ("wish", "numbers"), [("draw a horizontal line at 40", ["40"]), ("thicker lines", [])]
)
def test_other_wishes_do_not_take_it(wish, numbers):
    assert [one.source for one in after_limit(wish).of("number")] == numbers


def test_a_count_of_things_is_no_value():
    assert not Values(Wish("error bars on the two curves")).of("number")
    assert Values(Wish("error bars of two units")).of("number")
