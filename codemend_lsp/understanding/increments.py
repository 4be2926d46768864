"""Numbers that say how much to add or take away: "2 inches wider", "reduce it by 1"."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator

from codemend_lsp.understanding.wish import Stated, Wish

Reader = Callable[[Wish], Iterable[Stated]]

_COMPARATIVE = re.compile(
    r"(?: ?(?:inch(?:es)?|in|pts?|points?))? "
    r"(?:(?P<more>bigger|larger|wider|taller|thicker|longer|more)"
    r"|smaller|narrower|shorter|thinner|fewer|less)\b"
)
_BY = re.compile(
    r"\b(?:(?P<more>increase|enlarge|widen|thicken|grow|bigger|larger|wider|taller|thicker)"
    r"|decrease|reduce|shrink|narrow|shorten|smaller|narrower|shorter|thinner)\b\D* by $"
)


def directed(reader: Reader) -> Reader:
    """A number that is such a step gets the part `way`: "more" or "less"."""

    def read(wish: Wish) -> Iterator[Stated]:
        for one in reader(wish):
            said = _COMPARATIVE.match(wish.open, one.span.end)
            said = said or (_BY.search(wish.open, 0, one.span.start) if one.step else None)
            if said and one.factor is None and one.parts.get("unit") != "%":
                way = "more" if said["more"] else "less"
                one = one._replace(parts={**one.parts, "way": way}, step=True)
            yield one

    return read
