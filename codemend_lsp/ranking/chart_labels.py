"""The chart reader's fixed vocabulary, which training and serving share."""

from enum import IntEnum, IntFlag

# What is asked of the whole request. The first answer means that the request does not say.
# The last three marks are implied by words such as "distribution", "trend" and "correlation".
QUESTIONS = {
    "mark": (
        "", "bar", "line", "area", "point", "histogram", "box", "violin", "heatmap", "pie",
        "spread", "trend", "relation",
    ),
    "aggregate": ("", "count", "sum", "mean", "median", "min", "max", "std", "distinct"),
    "transform": ("", "share", "running total", "rolling mean", "index", "change"),
    "order": ("", "descending", "ascending", "name"),
    "top": ("", "largest", "smallest"),
    "layout": ("", "stacked", "grouped"),
    "sideways": ("", "yes"),
    "binned": ("", "yes"),
    "rest": ("", "yes"),
    "fit": ("", "yes"),
    "panels": ("", "yes"),  # are asked for, but not for which column
    "library": ("", "seaborn"),
}  # fmt: skip
IMPLIED_MARKS = QUESTIONS["mark"][-3:]


class Role(IntEnum):
    """What a word does in a request for a chart."""

    PLAIN = 0
    MEASURE = 1  # "average *price* by city"
    BY = 2  # "average price by *city*"
    X = 3  # said to be on that axis
    Y = 4
    COLOUR = 5
    SIZE = 6
    FACET = 7
    COUNTED = 8  # "number of *houses*"
    DIVISOR = 9
    SUBTRAHEND = 10
    ADDEND = 11
    FACTOR = 12
    SORTED = 13  # "sorted by *price*"
    TESTED = 14  # "where *price* is above 5"
    KEPT = 15
    DROPPED = 16
    ABOVE = 17  # "where price is above *5*"
    FROM = 18
    BELOW = 19
    UPTO = 20
    LATEST = 21  # "the last *three years*"
    TOP = 22
    BINS = 23
    WIDTH = 24
    WINDOW = 25
    UNIT = 26
    OTHER = 27  # asks for something that the grammar lacks: "*on a log scale*"


class Hint(IntFlag):
    """What the table has that a word spells."""

    NUMBER = 1
    FEW_NUMBERS = 2
    CATEGORY = 4
    NAMES = 8  # a category with very many values
    TIME = 16
    UNKNOWN = 32  # a column of unknown type
    VALUE = 64
    WHOLE = 128  # all of its name, not one word of several
