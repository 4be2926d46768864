"""What kind of data an expression holds, as far as literals and well-known calls tell."""

from __future__ import annotations

import re
from collections.abc import Iterator

from codemend_lsp.syntax.basics import UNKNOWN
from codemend_lsp.syntax.expressions import Node
from codemend_lsp.syntax.limits import LONGEST_ALIAS_CHAIN
from codemend_lsp.syntax.outline import Place
from codemend_lsp.tracing.names import Binding, Names, dictionary_entries


def _table(**kinds: str) -> dict[str, str]:
    return {name: kind for kind, names in kinds.items() for name in names.split()}


_FUNCTIONS = _table(
    table="DataFrame load_dataset concat merge crosstab pivot_table pivot melt get_dummies "
    "json_normalize from_dict from_records",
    series="Series to_datetime to_numeric cut qcut",
    vector="arange linspace logspace geomspace range list sorted date_range period_range unique "
    "concatenate hstack append repeat tile ravel flatten tolist polyfit permutation",
    matrix="meshgrid eye identity outer corrcoef cov vstack column_stack imread confusion_matrix "
    "multivariate_normal",
    mapping="dict Counter OrderedDict defaultdict to_dict",
    number="len int float sum min max mean median std var",
    text="str format join",
    unknown="Timestamp",
)
_FILLED = {"zeros", "ones", "empty", "full", "random", "random_sample", "standard_normal"}
_DRAWN = _table(  # by the position of `size`
    _1="exponential poisson choice chisquare standard_t rayleigh geometric",
    _2="normal uniform randint integers binomial gamma beta lognormal laplace",
)
_ELEMENTWISE = set(
    "array asarray sin cos tan exp log log2 log10 sqrt abs tanh arctan arctan2 hypot sinc power "
    "square cumsum cumprod sort diff clip round where maximum minimum deg2rad radians zeros_like "
    "ones_like copy astype gradient".split()
)
_PANDAS_METHODS = _table(
    series="value_counts size nunique idxmax idxmin",
    table="pivot pivot_table unstack to_frame reset_index set_index corr describe melt merge "
    "query assign",
    same="groupby resample rolling dropna fillna sort_values sort_index nlargest pct_change",
)
_REDUCTIONS = {"mean", "sum", "median", "max", "min", "std", "count"}
_GROUPINGS = {"groupby", "resample", "rolling", "expanding", "ewm"}
_TABLE_NAME = re.compile(r"(?:\w*_)?(?:df|frame|dataframe)(?:\d*|_\w*)")
_RANK = ("table", "series", "matrix", "vector", "unknown", "text", "number")
_COLUMN_KEYWORDS = {
    "x", "y", "hue", "col", "row", "size", "style", "by", "column", "columns", "index", "values",
    "usecols", "names", "parse_dates", "id_vars", "subset",
}  # fmt: skip
_COLUMN_METHODS = {"groupby", "sort_values", "set_index", "pivot", "pivot_table"}
PANDAS = ("table", "series")


class Data:
    """Kinds are those of `Variable`, and also "series" and "object", which is no data at all."""

    def __init__(self, names: Names) -> None:
        self.names = names
        self._kinds: dict[tuple[Place, int, int], str] = {}

    def kind(self, node: Node, place: Place, depth: int = 0) -> str:
        key = (place, node.start, node.end)
        if key not in self._kinds:
            deep = depth > 4 * LONGEST_ALIAS_CHAIN
            self._kinds[key] = "unknown" if deep else self._kind(node.bare, place, depth + 1)
        return self._kinds[key]

    def _kind(self, node: Node, place: Place, depth: int) -> str:
        match node.kind:
            case "constant":
                return "number" if type(node.literal) in (int, float) else "object"
            case "string":
                return "text"
            case "dict":
                return "mapping"
            case "list" | "tuple" | "comprehension":
                first = self.kind(node.children[0], place, depth) if node.children else ""
                return "matrix" if first in ("vector", "series", "matrix") else "vector"
            case "operation":
                return self._widest(node.children, place, depth)
            case "name":
                return self._of_name(node.name, place, depth)
            case "attribute":
                return self._of_attribute(node, place, depth)
            case "index":
                return self._of_index(node, place, depth)
            case "call":
                return self._of_call(node, place, depth)
        return "unknown"

    def _widest(self, nodes: tuple[Node, ...] | list[Node], place: Place, depth: int) -> str:
        kinds = {self.kind(node, place, depth) for node in nodes}
        return next((kind for kind in _RANK if kind in kinds), "unknown")

    def _of_name(self, name: str, place: Place, depth: int) -> str:
        return self.kind_of(name, self.names.binding(name, place), depth)

    def kind_of(self, name: str, found: Binding | None, depth: int = 0) -> str:
        kind = "unknown"
        if found and found.how in ("import", "def", "class"):
            return "object"
        if found and found.node and found.how == "assigned":
            kind = self.kind(found.node, found.place, depth)
        elif found and found.how == "updated":
            kind = self._of_name(name, found.place, depth + 1) if depth < 40 else kind
        elif found and found.node and found.how == "unpacked":
            kind = self._unpacked_kind(found.node)
        elif found and found.node and found.how == "parameter" and found.node.children:
            kind = _FUNCTIONS.get(found.node.children[0].name, kind)
        elif found and found.node and found.how == "loop" and _called(found.node) == "groupby":
            kind = "table"
        return "table" if kind == "unknown" and _TABLE_NAME.fullmatch(name) else kind

    @staticmethod
    def _unpacked_kind(value: Node) -> str:
        grid = _called(value) == "meshgrid" or (
            value.children and value.children[0].name == "mgrid"
        )
        return "matrix" if grid else "unknown"

    def _of_attribute(self, node: Node, place: Place, depth: int) -> str:
        base = self.kind(node.children[0], place, depth)
        if node.name in ("T", "loc", "iloc", "dt", "str"):
            return base
        if base in PANDAS:
            plain = node.name in ("index", "columns", "values")
            return (
                ("matrix" if (base, node.name) == ("table", "values") else "vector")
                if plain
                else "series"
            )
        if node.name in ("pi", "e"):
            return "number"
        return "table" if _TABLE_NAME.fullmatch(node.name) else "unknown"

    def _of_index(self, node: Node, place: Place, depth: int) -> str:
        base, index = self.kind(node.children[0], place, depth), node.children[1].bare
        if base == "table":
            last = index.children[-1] if index.kind == "tuple" and index.children else index
            named = last.kind == "name" and self.kind(last, place, depth) in ("text", "unknown")
            return "series" if named or last.kind in ("string", "constant") else "table"
        if base == "matrix":
            parts = index.children if index.kind == "tuple" else (index, Node("slice", 0, 0))
            return ("number", "vector", "matrix")[min(2, sum(p.kind == "slice" for p in parts))]
        return base if base in ("series", "vector") and index.kind != "constant" else "unknown"

    def _of_call(self, node: Node, place: Place, depth: int) -> str:
        callee, arguments = node.children[0], node.positional
        name = callee.name
        owner = self.kind(callee.children[0], place, depth) if callee.kind == "attribute" else ""
        if owner in PANDAS and {"plot", "hist", "boxplot"} & {n.name for n in callee.walk()}:
            return "object"
        if owner in PANDAS:
            if name in _REDUCTIONS and not _GROUPINGS & {n.name for n in callee.walk()}:
                return "series" if owner == "table" else "number"
            known = _PANDAS_METHODS.get(name, "same")
            plain = name in ("tolist", "unique", "to_numpy")
            return "vector" if plain else owner if known == "same" else known
        if owner == "unknown" and name in _PANDAS_METHODS:
            return _PANDAS_METHODS[name].replace("same", "table")
        if name.startswith("read_") and owner in ("", "object", "unknown"):
            return "unknown" if name in ("read_text", "read_bytes") else "table"
        if name in _ELEMENTWISE:
            data = owner in ("vector", "matrix")
            return owner if data else self._widest(arguments, place, depth)
        if name in ("rand", "randn", "reshape") and len(arguments) != 1:
            return "matrix" if arguments else "number"
        if name in _FILLED or name in _DRAWN or name in ("rand", "randn", "reshape"):
            position = int(_DRAWN.get(name, "_0")[1])
            size = node.keyword("size") or next(iter(arguments[position:]), None)
            if size is None:
                return "number"
            return "matrix" if size.kind in ("tuple", "list") and size.children[1:] else "vector"
        if name in _REDUCTIONS and node.keyword("axis"):
            return "vector"
        return _FUNCTIONS.get(name, "object" if name[:1].isupper() else "unknown")

    def columns(self, name: str, value: Node, place: Place, depth: int = 0) -> list[str]:
        """Every column name that the script shows for a table, in text order."""
        outline = self.names.outline
        found = list(self._declared(value.bare, place, depth))
        for number in outline.occurrences(name):
            for part, clause in enumerate(outline.lines[number].clauses):
                for root in (*clause.targets, *clause.values):
                    for node in root.walk():
                        found += self._strings(_column_nodes(name, node), Place(number, part))
        return list(dict.fromkeys(found))

    def _declared(self, value: Node, place: Place, depth: int) -> Iterator[str]:
        for node in value.walk():
            if node.kind == "call" and self.kind(node, place) == "table":
                for source in node.positional[:1]:
                    source = (self.names.assigned(source, place) or (source,))[0]
                    record = (
                        source.children[0] if source.kind == "list" and source.children else source
                    )
                    for entry in dictionary_entries(record) or ():
                        key = entry.name if entry.kind == "keyword" else entry.children[0].literal
                        yield from [key] if isinstance(key, str) else []
                listed = (node.keyword(key) for key in ("columns", "names", "usecols"))
                yield from self._strings([each for each in listed if each], place)
        root = value
        while root.kind in ("call", "attribute", "index"):
            root = root.children[0]
        origin = self.names.assigned(root, place)
        keeps_columns = not (_GROUPINGS | {"pivot", "pivot_table", "melt"}) & {
            n.name for n in value.walk()
        }
        if origin and keeps_columns and depth < 3 and self.kind(*origin) == "table":
            yield from self.columns(root.name, *origin, depth + 1)

    def _strings(self, nodes: list[Node], place: Place) -> Iterator[str]:
        for node in nodes:
            literal = self.names.literal(node, place)
            if literal is not UNKNOWN:
                items = literal if isinstance(literal, list | tuple) else [literal]
                yield from (item for item in items if isinstance(item, str))


def _called(node: Node) -> str:
    return node.children[0].name if node.kind == "call" else ""


def _column_nodes(table: str, node: Node) -> list[Node]:
    """The parts of one index or call that name columns of the table."""
    if node.kind not in ("index", "call"):
        return []
    root = node.children[0]
    while root.kind in ("call", "attribute", "index"):
        root = root.children[0]
    if node.kind == "index":
        index = node.children[1]
        if root.name != table or (node.children[0].name in ("loc", "at") and index.kind != "tuple"):
            return []
        return list(index.children[1:]) if index.kind == "tuple" else [index]
    given = node.keyword("data") or next(iter(node.positional), root)
    if table not in (root.name, given.dotted):
        return []
    by_position = node.positional if root.name == table and _called(node) in _COLUMN_METHODS else []
    keywords = (c for c in node.children if c.kind == "keyword" and c.name in _COLUMN_KEYWORDS)
    return [*by_position, *(keyword.children[0] for keyword in keywords)]
