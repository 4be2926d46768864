"""Works out constant expressions of Python and numpy.

Only the functions listed here are ever called, on literals and on what came of them, and only
where the result is small. None of the script's own code runs.
"""

from __future__ import annotations

import ast
import builtins
import json
import math
import operator
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from codemend_lsp.checks.reading.data import SEQUENCES, Data, known

MOST_VALUES = 200_000  # in one result
_MOST_STEPS = 16  # as an option: the order of a difference, an axis, the digits to round to
_FUEL = 3_000_000  # values for one script

_BUILTINS = "len range list tuple sorted min max abs round int float str".split()
_ELEMENTWISE = """sin cos tan exp log log10 log2 sqrt abs tanh sinc square floor ceil round radians
deg2rad degrees rad2deg arctan""".split()
_RESHAPING = """array asarray diff cumsum sort argsort flip ravel transpose squeeze unique mean std
median min max sum gradient concatenate append column_stack vstack hstack stack""".split()
# Where each takes the size of its result.
_SIZED = {"zeros": 0, "ones": 0, "empty": 0, "full": 0, "linspace": 2, "logspace": 2}
_RANDOM = {
    **dict.fromkeys(["random", "random_sample", "standard_normal", "permutation"], 0),
    **dict.fromkeys(["exponential", "poisson", "choice"], 1),
    **dict.fromkeys(["normal", "uniform", "lognormal", "gamma", "beta", "randint", "integers"], 2),
}
_METHODS = {
    "text": "split strip rstrip lstrip splitlines lower upper".split(),
    "array": """reshape ravel flatten squeeze transpose cumsum copy tolist argsort round mean std
    min max sum""".split(),
    "list": ["copy"],
}
_OPERATORS: Mapping[type, Callable[..., Any]] = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul,
    ast.Div: operator.truediv, ast.FloorDiv: operator.floordiv, ast.Mod: operator.mod,
    ast.Pow: operator.pow, ast.USub: operator.neg, ast.UAdd: operator.pos,
}  # fmt: skip


def weight(value: Any, limit: int = MOST_VALUES) -> int:
    """How many values it holds; something over the limit where that is more."""
    if isinstance(value, np.ndarray):
        return value.size * max(1, value.itemsize // 8)
    if isinstance(value, range):
        return max(0, (value.stop - value.start) // value.step)
    if isinstance(value, dict):
        value = list(value.values())
    if not isinstance(value, list | tuple):
        return len(value) // 8 + 1 if isinstance(value, str) else 1
    total = 1
    for item in value:
        total += 1 if isinstance(item, int | float) else weight(item, limit - total)
        if total > limit:
            break
    return total


class Folder:
    def __init__(self) -> None:
        self._fuel = _FUEL
        self._draws = 0

    def apply(
        self,
        function: Callable[..., Any],
        given: Sequence[Any],
        named: Mapping[str, Any] | None = None,
        size: float = 0,
    ) -> Data | None:
        """`size` is that of the result, where it may be larger than the arguments."""
        named = named or {}
        parts = [*given, *named.values()]
        if not all(isinstance(part, Data) and part.known for part in parts):
            return None
        size = max(size, sum(weight(part.value) for part in parts))
        if not size <= min(MOST_VALUES, self._fuel):
            return None
        self._fuel -= int(size)
        try:
            with np.errstate(all="raise", invalid="ignore", divide="ignore", under="ignore"):
                value = function(
                    *(part.value for part in given), **{k: v.value for k, v in named.items()}
                )
        except Exception:  # the script stops here, or goes another way
            return None
        too_big = isinstance(value, int) and abs(value) > 10**18
        return None if too_big or weight(value) > MOST_VALUES else known(value, *parts)

    def operate(self, operation: ast.AST, *sides: Any) -> Data | None:
        function = _OPERATORS.get(type(operation))
        data = [side for side in sides if isinstance(side, Data)]
        like = next((s for s in data if s.form == "series"), None)
        like = like or next((s for s in data if s.form in ("array", "index")), None)
        result = None
        if function and len(data) == len(sides) and all(side.known for side in data):
            result = self.apply(function, sides, size=_size_of_result(operation, data))
        if like:
            plain = len(data) == len(sides) and all(side.holds == "number" for side in data)
            result = result or Data(like.form, stated="number" * plain)
            return replace(result, form=like.form, index=like.index)
        return result

    def call(self, path: str, given: Sequence[Any], named: Mapping[str, Any]) -> Data | None:
        module, _, name = path.rpartition(".")
        if module == "builtins" and name in _BUILTINS and set(named) <= {"reverse"}:
            return self._builtin(name, given, named)
        if module == "numpy.random":
            return self.random(name, given, named)
        if module == "numpy":
            return self._numpy(name, given, named)
        if path == "json.loads" and len(given) == 1 and not named:
            return self.apply(json.loads, given)
        if module == "math" and name in ("sin", "cos", "sqrt", "exp", "log", "ceil", "floor"):
            several = given and getattr(given[0], "form", "") in SEQUENCES
            return None if several else self.apply(getattr(math, name), given) or Data("number")
        if module == "random" and name in ("random", "uniform", "randint", "gauss"):
            return Data("number", exact=False, random=True)
        return None

    def _builtin(self, name: str, given: Sequence[Any], named: Mapping[str, Any]) -> Data | None:
        first = given[0] if given else None
        if name == "len":
            length = getattr(first, "length", None)
            return Data("number") if length is None else known(length)
        whole = not isinstance(first, Data) or first.form not in ("set", "file")
        if whole and name != "round" and (done := self.apply(vars(builtins)[name], given, named)):
            return done
        if name in ("list", "tuple", "sorted"):
            listed = isinstance(first, Data) and first.form in (*SEQUENCES, "view", "iterator")
            same = replace(first.blurred(), count=first.length) if first and listed else Data("")
            same = replace(same, item=first.item) if first and listed and first.item else same
            order = "sorted" if name == "sorted" else getattr(first, "order", "")
            return replace(same, form="tuple" if name == "tuple" else "list", order=order)
        forms = {"int": "number", "float": "number", "str": "text", "range": "range"}
        return Data(forms[name], stated="number" * (name == "range")) if name in forms else None

    def _numpy(self, name: str, given: Sequence[Any], named: Mapping[str, Any]) -> Data | None:
        first = given[0] if given and isinstance(given[0], Data) else None
        if name in _SIZED:
            size = _size(given, named, _SIZED[name], 50)
            fill = np.zeros if name == "empty" else getattr(np, name)
            plain = {key: value for key, value in named.items() if key != "dtype"}
            typed = len(plain) < len(named)
            made = self.apply(fill, given[: _SIZED[name] + 1 + (name == "full")], plain, size)
            return replace(made, exact=made.exact and not typed) if made else Data("array")
        if name == "arange":
            steps = self.apply(_steps, given) if not named else None
            made = self.apply(np.arange, given, size=steps.value) if steps else None
            return made or Data("array", order="sorted")
        if name == "meshgrid":
            size = math.prod(weight(getattr(part, "value", 0)) for part in given) * len(given)
            return self.apply(np.meshgrid, given, named, size)
        if name == "histogram":
            bins = named.get("bins", given[1] if len(given) > 1 else known(10))
            return histogram_of(bins)
        if name not in (*_ELEMENTWISE, *_RESHAPING):
            return None
        if "dtype" in named or (len(given) > 1 and name in ("array", "asarray")):
            return Data("array", count=first.length if first else None)
        if first and first.form in ("view", "set"):
            return None
        counts = [getattr(part, "value", 0) for part in (*given[1:], *named.values())]
        if any(isinstance(count, int) and abs(count) > _MOST_STEPS for count in counts):
            return None
        done = self.apply(getattr(np, name), given, named)
        if first and first.form == "series" and name in (*_ELEMENTWISE, "cumsum"):
            return replace(done or Data("", stated="number"), form="series", index=first.index)
        if not done and first and first.form in SEQUENCES and name in ("array", "asarray"):
            return replace(first.blurred(), form="array", count=first.length, order=first.order)
        return done

    def random(self, name: str, given: Sequence[Any], named: Mapping[str, Any]) -> Data | None:
        if name in ("default_rng", "RandomState"):
            return Data("generator")
        if name in ("rand", "randn"):
            shape = self.apply(lambda *sizes: sizes, given)
            name, given = "random" if name == "rand" else "standard_normal", [shape]
        if name not in _RANDOM:
            return None
        self._draws += 1
        method = {"randint": "integers", "random_sample": "random"}.get(name, name)
        draw = getattr(np.random.default_rng(self._draws), method)
        pool = (
            _size(given[:1], {}, 0, 1)
            if name == "choice" and getattr(given[0] if given else None, "single", False)
            else 0
        )
        drawn = self.apply(draw, given, named, max(pool, _size(given, named, _RANDOM[name], 1)))
        return drawn and replace(drawn, random=True, exact=drawn.exact and not drawn.single)

    def method(
        self, owner: Data, name: str, given: Sequence[Any], named: Mapping[str, Any]
    ) -> Data | None:
        if owner.form == "generator":
            return self.random(name, given, named)
        if owner.form == "dict" and name in ("keys", "values"):
            listed = self.apply(lambda mapping: list(getattr(mapping, name)()), [owner])
            return replace(listed or Data(""), form="view")
        if owner.form == "dict" and name == "items":
            pairs = self.apply(lambda mapping: list(mapping.items()), [owner])
            return replace(pairs or Data(""), form="iterator")
        if owner.form == "file" and name in ("read", "readlines"):
            lines = replace(owner, form="text")
            return lines if name == "read" else self.method(lines, "splitlines", (), {})
        if name == "astype" and owner.form == "array":
            return Data("array", count=owner.length)
        if name not in _METHODS.get(owner.form, ()):
            return None

        def call(value: Any, *arguments: Any, **keywords: Any) -> Any:
            return getattr(value, name)(*arguments, **keywords)

        done = self.apply(call, [owner, *given], named)
        if done or owner.form != "text":
            return done
        return Data("list", item=Data("text")) if name.startswith("split") else Data("text")


def histogram_of(bins: Any) -> Data:
    """The counts and the edges."""
    count = None
    if isinstance(bins, Data) and bins.exact:
        count = bins.value if isinstance(bins.value, int) else bins.length and bins.length - 1
    counts = Data("array", stated="number", count=count, column="counts")
    edges = Data("array", stated="number", count=count and count + 1, column="edges")
    return Data("tuple", items=(counts, replace(edges, order="sorted")))


def _steps(*bounds: float) -> float:
    start, stop, step = (0, bounds[0], 1) if len(bounds) == 1 else (*bounds, 1)[:3]
    return abs((stop - start) / step)


def _size(given: Sequence[Any], named: Mapping[str, Any], place: int, default: int) -> float:
    stated = (named[key] for key in ("size", "shape", "num") if key in named)
    size = next(stated, given[place] if place < len(given) else known(default))
    if not (isinstance(size, Data) and size.known):
        return math.inf
    rows = max((weight(getattr(part, "value", 0)) for part in (*given, *named.values())), default=1)
    sides = size.value if isinstance(size.value, tuple | list) else [size.value]
    whole = all(isinstance(side, int) for side in sides)
    return math.prod(sides) * (rows if rows > len(sides) + 1 else 1) if whole else math.inf


def _size_of_result(operation: ast.AST, sides: Sequence[Data]) -> float:
    weights = [weight(side.value) for side in sides]
    if any(isinstance(side.value, np.ndarray) for side in sides):
        try:
            return math.prod(np.broadcast_shapes(*(side.shape or () for side in sides)))
        except ValueError:
            return math.inf
    numbers = [abs(side.value) for side in sides if side.form == "number"]
    if isinstance(operation, ast.Pow):
        return 1 if len(numbers) == 2 and numbers[1] <= 64 else math.inf
    if isinstance(operation, ast.Mod) and sides[0].form == "text":
        return math.inf
    repeats = isinstance(operation, ast.Mult) and len(numbers) == 1
    return max(weights) * numbers[0] if repeats else sum(weights)
