import re
from random import Random

from codemend_lsp.ranking.chart_labels import QUESTIONS, Role
from training.charts.requests import example, sample


def test_requests_cover_every_role_and_answer_and_leave_no_syntax():
    random = Random(0)
    examples = [example(random) for _ in range(2500)]
    assert {role for one in examples for _, role in one.pieces} == set(Role)
    answers = {(name, answer) for name, options in QUESTIONS.items() for answer in options[1:]}
    assert {pair for one in examples for pair in one.answers.items()} == answers
    assert not [one.text for one in examples if re.search(r"[][{}|@]|<\w", one.text)]


def test_a_sample_names_only_its_own_words():
    random = Random(0)
    samples = [sample(random) for _ in range(50)]
    assert all(name in text.lower() for text, names in samples for name in names)
    assert sum(bool(names) for _, names in samples) > 40
