from random import Random

from codemend_lsp.catalog.cookbook import is_element, recipes
from codemend_lsp.ranking.labels import Tag
from codemend_lsp.ranking.ranker import Ranker
from training.phrasebook.checking import faults
from training.phrasebook.filling import fill
from training.phrasebook.reading import Intent, Phrase, intents
from training.phrasebook.whole import whole_requests


def test_every_label_is_in_the_catalogue_or_a_recipe():
    assert list(faults(intents())) == []


def test_reports_a_label_that_does_not_exist():
    intent = Intent(("plt.plot@thickness",), (), "Caption", (Phrase("set", "thicker"),), "a.txt")
    assert "a.txt: plt.plot@thickness: unknown label plt.plot@thickness" in faults([intent])


def test_the_shipped_model_knows_every_recipe():
    assert {name for name in recipes() if not is_element(name)} == set(Ranker().recipes)


def test_slots_say_what_each_part_of_a_request_is():
    pieces = fill("paint the {s:first} line {v:red}", "lines", Random(0))
    assert [piece for piece in pieces if piece[1]] == [("first", Tag.SERIES), ("red", Tag.VALUE)]


def test_every_whole_request_is_well_formed():
    assert list(faults(intents(), whole_requests())) == []
