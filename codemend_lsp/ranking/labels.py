"""The model's fixed vocabulary, which training and serving share."""

from enum import IntEnum

UNRELATED = "none"
SIZE_MANNERS = ("wider", "taller", "narrower", "shorter")
PLAIN_MANNERS = ("set", "more", "less", "on", "off", *SIZE_MANNERS)


def subject_marker(function: str) -> str:
    """In a context, it says that the wish before was about this function."""
    return f"subject:{function}"


class Stance(IntEnum):
    """What a part of a request does."""

    DO = 0
    COMPLAIN = 1
    KEEP = 2
    ASK = 3
    BACKGROUND = 4


class Tag(IntEnum):
    """What a word does in a request."""

    PLAIN = 0
    VALUE = 1
    TEXT = 2
    SERIES = 3
    PANEL = 4
    X = 5
    Y = 6
    GROUP = 7
    JOIN = 8  # stands between two wishes
    SPARED_SERIES = 9  # "all but *Ours*"
    SPARED_PANEL = 10
    CONDITION = 11  # on the data: "the *tallest* bar", "points *above 5*"
    REST = 12  # "*the others*"


class Reference(IntEnum):
    """What a wish takes from the wishes beside it."""

    NOTHING = 0
    LAST = 1  # "make it red": the target of the wish before, or what the cursor is on
    NAMED = 2  # "both dashed": every target named so far
    NEXT = 3  # "*the title* and the labels at 14 pt": the values of the wish after
