"""What a buffer says, as immutable data. Offsets index the buffer's `str`."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from codemend_lsp.syntax.basics import UNKNOWN, Span


@dataclass(frozen=True, slots=True, eq=False)
class Value:
    """An expression. `literal` is its Python value, followed through plain variables."""

    span: Span
    text: str
    literal: Any = UNKNOWN
    items: tuple[Value, ...] = ()  # of a short list or tuple display
    entries: tuple[Argument, ...] | None = None  # of `{...}` or `dict(...)`, else None
    origin: Value | None = None  # for a bare name: what was last assigned to it
    shared: bool = False  # for a bare name: whether other code reads that name too


@dataclass(frozen=True, slots=True, eq=False)
class Argument:
    """An argument of a call, or an entry of a dictionary."""

    name: str  # the parameter's or key's canonical name; "" where the signature does not say
    keyword: str | None  # as written (`lw`); None for a positional argument
    span: Span  # from the keyword or key to the end of the value
    value: Value
    stars: int = 0  # 1 for `*values`, 2 for `**options`


@dataclass(frozen=True, slots=True, eq=False)
class Block:
    """A compound statement. `span` covers all its clauses, and any decorators."""

    kind: Literal["def", "class", "for", "while", "if", "with", "try", "match"]
    span: Span
    indent: str  # of its header
    name: str = ""  # of a function or class
    # A loop's variables, each with the literals it runs through (empty where unknown).
    variables: Mapping[str, tuple[Any, ...]] = field(default_factory=dict)


@dataclass(frozen=True, slots=True, eq=False)
class Statement:
    """A simple statement, without its comment or semicolon."""

    span: Span
    line: Span  # its logical line: from the start of the indent to just before the line end
    indent: str  # of that line
    blocks: tuple[Block, ...] = ()  # around it, outermost first
    inline: bool = False  # follows its block's colon, as in `if a: plt.plot(x)`
    suite: Span | None = None  # from the first to the last statement of its innermost block
    heads: bool = False  # it is no simple statement but a block's header, such as `for a in b`
    leaves: bool = False  # a `return`, `raise` or the like: nothing runs after it


@dataclass(frozen=True, slots=True, eq=False)
class Panel:
    """An Axes, or a name that stands for several in turn. Compared by identity."""

    expression: str | None  # `ax`, `axs[0, 1]`, `self.ax`; None where the script never names it
    made: Statement | None  # where it comes to be; None for a parameter
    scope: tuple[Block, ...] = ()  # the `def`, and for a loop variable the `for`, that it lives in
    cell: tuple[int, int] | None = None  # row and column in the figure's grid
    many: bool = False  # a loop variable, a helper's parameter, a seaborn or pandas grid
    members: tuple[Panel, ...] = ()  # what it stands for, in order, where that is known
    twin_of: Panel | None = None
    projection: str = ""  # "polar", "3d" or ""
    is_inset: bool = False


@dataclass(frozen=True, slots=True, eq=False)
class Call:
    """A plotting call.

    `ax.set(xlabel=a, title=b)` and `plt.rcParams[key] = value` are calls too: of `plt.gca.set`,
    and of `plt.rcParams.update` with one argument named after the key and `parens` of None.
    """

    function: str  # its element: `plt.plot`, `df.plot`, `plt.title.set_bbox`
    kind: str  # `bar` in `df.plot.bar()`, `line` in `sns.relplot(kind="line")`; defaults filled in
    receiver: str  # as written: `axs[0]`, `plt`, `df["a"]`; "" after a star import
    pyplot: bool  # called through pyplot's state, not on an object
    span: Span
    callee: Span  # the function's own name: `plot`, `set_title`
    parens: Span | None  # both brackets; ends at the last argument where `closed` is false
    closed: bool
    arguments: tuple[Argument, ...]
    statement: Statement
    whole: bool  # the statement is this call, bare or assigned
    result: str | None  # the name that holds what it returns: `t`, or `line` in `line, = ...`
    panel: Panel | None  # None for a call on the figure or on the library
    source: Call | None  # the call that returned the receiver, for members of artists
    elements: tuple[str, ...]  # the paper's n-grams

    def argument(self, name: str) -> Argument | None:
        """The argument for a parameter, also where a `**options` dictionary supplies it."""
        for argument in self.arguments:
            if argument.name == name:
                return argument
        for argument in self.arguments:
            if argument.stars == 2:
                entries = (argument.value.origin or argument.value).entries or ()
                if found := next((entry for entry in entries if entry.name == name), None):
                    return found
        return None


@dataclass(frozen=True, slots=True, eq=False)
class Use:
    """A statement that hands panels to other code, as `draw(left, data, "Linear model")` does."""

    statement: Statement
    panels: tuple[Panel, ...]
    strings: tuple[str, ...]  # the string literals beside them


@dataclass(frozen=True, slots=True, eq=False)
class Figure:
    """One picture: everything from its creation to its `show`, `close` or its cell's end."""

    expression: str | None  # `fig`, `self.fig`; None where the script never names it
    span: Span  # from its first statement to its last
    calls: tuple[Call, ...]  # in text order, with those in the helpers that it is handed to
    panels: tuple[Panel, ...]  # in reading order; a literal grid lists its unused cells too
    uses: tuple[Use, ...] = ()
    grid: tuple[int, int] | None = None  # rows and columns
    array: str | None = None  # an iterable of all its panels: `axs.flat`, `g.axes.flat`

    @property
    def has_twin(self) -> bool:
        return any(panel.twin_of for panel in self.panels)


@dataclass(frozen=True, slots=True, eq=False)
class Variable:
    """A name that may hold data."""

    name: str
    kind: Literal["table", "vector", "matrix", "mapping", "number", "text", "unknown"]
    value: Value
    statement: Statement
    columns: tuple[str, ...] = ()  # of a table: every column name that the script shows


@dataclass(frozen=True, slots=True)
class Layout:
    """The file's habits, which edits follow."""

    newline: str = "\n"
    quote: str = '"'
    indent: str = "    "


@dataclass(frozen=True, slots=True)
class Typing:
    """The argument being typed at the cursor, in a plotting call that may be unclosed."""

    function: str
    kind: str
    given: frozenset[str]  # canonical names of the parameters already passed
    parameter: str | None  # whose value is being typed; None where a keyword may start
    path: tuple[str, ...]  # the dictionary arguments that the cursor is inside, outermost first
    span: Span  # the word or string that a completion replaces, quotes included
