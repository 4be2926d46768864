"""Makes random data the same in every run, so that two pictures differ only by the edit."""

from __future__ import annotations

import random
import tempfile
from typing import Any

import numpy  # comes with matplotlib
import numpy.random.bit_generator


def fix() -> None:
    entropy = random.Random(0)
    real_seed = random.Random.seed

    def seed(generator: random.Random, a: Any = None, version: int = 2) -> None:
        real_seed(generator, entropy.getrandbits(128) if a is None else a, version)

    random.Random.seed = seed  # type: ignore[assignment,method-assign]
    random.seed = vars(random)["_inst"].seed
    # It takes a new generator after every fork, which would use up seeds in some runs only.
    vars(tempfile)["_Random"] = random.SystemRandom
    random.seed(0)
    numpy.random.seed(0)
    # Where `default_rng()` and every other unseeded numpy generator gets its seed.
    vars(numpy.random.bit_generator)["randbits"] = entropy.getrandbits
