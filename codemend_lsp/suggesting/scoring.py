"""How likely an edit is to do all that was asked, as fitted to executed cases."""

from __future__ import annotations

import json
import math
from functools import cache
from pathlib import Path
from typing import NamedTuple

WEIGHTS_FILE = Path(__file__).with_name("calibration.json")  # training.evaluation.calibration
LEAVING_OUT = 0.25  # the most that an edit is worth if it leaves a whole wish unread
_SUREST = 0.995


class Evidence(NamedTuple):
    """About the answer to one wish."""

    belief: float  # the model's, in the action
    passed_over: float = 0  # its belief in likelier actions that did not fit the script
    is_spare: bool = False  # a better answer stands before it
    is_recipe: bool = False
    is_new_plot: bool = False
    is_planned: bool = False
    is_complaint: bool = False
    is_aimed: bool = False  # at only some series
    is_guessed: bool = False  # the model marked none of them
    clarity: float = 6
    states_value: bool = False
    makes_up_text: bool = False  # it writes a stand-in such as "Title"
    has_loose_words: bool = False
    leaves_out: bool = False  # a stated value found no place
    words: int = 4

    def features(self) -> tuple[float, ...]:
        belief = min(max(self.belief, 1e-9), _SUREST)
        return math.log(belief / (1 - belief)), *self[1:-1], math.log(1 + self.words), 1


@cache
def _weights() -> list[float]:
    weights = json.loads(WEIGHTS_FILE.read_bytes())
    return [weights[name] for name in (*Evidence._fields, "bias")]


def chance(evidence: Evidence) -> float:
    odds = sum(
        weight * value for weight, value in zip(_weights(), evidence.features(), strict=True)
    )
    return 1 / (1 + math.exp(-odds))
