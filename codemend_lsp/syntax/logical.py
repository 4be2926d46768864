"""A logical line. It knows nothing of where it stands, so it outlives edits around it."""

from __future__ import annotations

import re
from functools import cached_property

from codemend_lsp.errors import Refusal
from codemend_lsp.syntax import conventions
from codemend_lsp.syntax.basics import Span
from codemend_lsp.syntax.expressions import Clause, parse
from codemend_lsp.syntax.limits import MOST_SEMICOLONS
from codemend_lsp.syntax.masking import Mask, mask

CONTINUATIONS = ("elif", "else", "except", "finally")
_HEAD = re.compile(
    r"([ \t]*+)(?:async[ \t]+)?(?:"
    r"(def|class|for|while|if|elif|else|with|try|except|finally|import|from)\b[ \t]*(\w*)"
    r"|(@)|(match|case)\b(?![ \t]*[=.,:]))?"
)
_WORD = re.compile(r"[^\W\d]\w*")
_NAME = re.compile(r"(?<![\w.])[^\W\d]\w*")
_FORMATTED = re.compile(r"[rR]?[fFtT]")
_LOOP_IN = re.compile(r"\bin\b")
_LOCAL_NAMES = re.compile(r"\b(?:for|lambda) ([\w ,()]{1,200}?)(?: in\b|:)")
_STORED = re.compile(r"(?<![\w.])[^\W\d]\w*+(?![ \t]*[.\[(])")
_ASSIGNED = re.compile(
    r"[^=(]*+(?<![<>!])=(?!=)(?:[\w\s,.]*+=(?!=))*|[\w\s,.()\[\]*]*[)\]]\s*=(?!=)"
)
_LONG = 400


class LogicalLine:
    """From the start of its indent to just before its line end.

    `head` is the keyword that opens a block, "import", "@", "magic" or "".
    """

    def __init__(self, text: str, broken: bool = False, magic: bool = False) -> None:
        found = _HEAD.match(text)
        assert found
        self.text = text
        self.broken = broken
        self.indent: str = found[1]
        self.width = len(self.indent.expandtabs())
        self.head: str = "magic" if magic else found[2] or found[4] or found[5] or ""
        self.name: str = found[3] if self.head in ("def", "class") else ""
        if self.head == "from":
            self.head = "import"
        elif self.head in ("match", "case") and self.mask.colon is None:
            self.head = ""
        self.opens_block = self.head not in ("", "import", "@", "magic")
        self.imports = "import" in text and (self.head == "import" or "import " in self.mask.code)

    @cached_property
    def mask(self) -> Mask:
        return Mask(" " * len(self.text)) if self.head == "magic" else mask(self.text)

    @cached_property
    def gist(self) -> str:
        """Text to search for names: quick to get, and at worst with a few words too many."""
        return self.code if self.head == "magic" or len(self.text) > _LONG else self.text

    @cached_property
    def code(self) -> str:
        """Without comments, the contents of strings and the tails of long groups."""
        return " ".join(self.mask.code.split())

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(
            _WORD.findall(self.gist) + (self.formatted_names if len(self.text) > _LONG else [])
        )

    @cached_property
    def may_plot(self) -> bool:
        """Whether it looks like plotting code, whatever the rest of the script says."""
        return bool(conventions.MAY_PLOT(self.gist)) or bool(
            ("ax" in self.gist or "fig" in self.gist) and any(map(conventions.is_usual, self.words))
        )

    @cached_property
    def may_style(self) -> bool:
        return bool(conventions.MAY_STYLE(self.gist))

    @cached_property
    def opens_figure(self) -> bool:
        return bool(
            conventions.OPENS_FIGURE(self.gist) and conventions.OPENS_FIGURE(self.mask.code)
        )

    @cached_property
    def ends_figure(self) -> bool:
        return bool(conventions.ENDS_FIGURE(self.gist) and conventions.ENDS_FIGURE(self.mask.code))

    @cached_property
    def quoting(self) -> int:
        """How many more of its strings have double quotes than single. Docstrings do not count."""
        strings = self.mask.strings if "'" in self.text or '"' in self.text else ()
        ends = (
            self.text[end - 3 : end] if end - start > 5 else self.text[end - 1]
            for start, end in strings
        )
        return sum(1 if end[-1] == '"' else -1 for end in ends if end not in ('"""', "'''"))

    @cached_property
    def formatted_names(self) -> list[str]:
        """Those in the fields of its f-strings."""
        strings = (self.text[start:end] for start, end in self.mask.strings)
        fields = (
            field for text in strings if _FORMATTED.match(text) for field in text.split("{")[1:]
        )
        return [name for field in fields for name in _NAME.findall(field.partition("}")[0])]

    def mentions(self, name: str) -> bool:
        """Whether its code has the name, other than as an attribute."""
        return name in _NAME.findall(self.code) or name in self.formatted_names

    def may_bind(self, name: str) -> bool:
        """Also as a parameter, or as the variable of a comprehension."""
        if self.head == "with":
            return bool(re.search(rf"\bas\b[^:]*\b{name}\b", self.code))
        if name in self.stores or (self.head == "def" and self.mentions(name)):
            return True
        return any(name in _NAME.findall(names) for names in _LOCAL_NAMES.findall(self.code))

    @cached_property
    def stores(self) -> frozenset[str]:
        """The names that it may bind, found without parsing."""
        if self.name:
            return frozenset([self.name])
        if self.imports or self.head == "with":
            return self.words
        pieces = [self.gist]
        if self.head or ";" in self.gist:
            pieces = [self.mask.code[start:end] for start, end in self.parts]
        targets = [found.group() for found in map(_ASSIGNED.match, pieces) if found]
        if self.head == "for":
            targets += _LOOP_IN.split(pieces[0], maxsplit=1)[:1]
        return frozenset(_STORED.findall(",".join(targets)))

    @cached_property
    def parts(self) -> tuple[Span, ...]:
        """Its header without the colon, if it has one, and its simple statements."""
        code, colon = self.mask.code, self.mask.colon
        cuts = self.mask.semicolons
        if len(cuts) > MOST_SEMICOLONS:
            raise Refusal(f"A line of the script has more than {MOST_SEMICOLONS} statements.")
        if self.opens_block and colon is not None:
            cuts = [colon, *(cut for cut in cuts if cut > colon)]
        spans = []
        for start, end in zip([0, *(cut + 1 for cut in cuts)], [*cuts, len(code)], strict=True):
            piece = code[start:end]
            if body := piece.strip():
                start += len(piece) - len(piece.lstrip())
                spans.append(Span(start, start + len(body)))
        return tuple(spans)

    @cached_property
    def clauses(self) -> tuple[Clause, ...]:
        """One for each part."""
        keyword = self.head if self.opens_block else ""
        return tuple(
            parse(self.text, self.mask, span, "" if index else keyword)
            for index, span in enumerate(self.parts)
        )
