"""IPython's syntax as calls of the shell, line for line. The server uses this file too."""

from __future__ import annotations

import re
import tokenize

_ASSIGNED = r"(?:[\w.,\[\]'\" ]+?\s*=\s*)?"
_MAGIC = re.compile(rf"(\s*{_ASSIGNED})(%%?\w+|!!?)(.*)", re.DOTALL)
_HELP = re.compile(r"(\s*)(\?.*|%{0,2}[\w.*]+\?\??\s*)$", re.DOTALL)
# IPython takes these for magics without their sign.
_BARE = re.compile(r"(pip|conda|cd|ls|pwd|mkdir|run|env|pylab|matplotlib)( +[\w~./'\"-]|\s*$)")
_BOUND = r"\b{0}\s*[=,]|\b(import|as|def|for) +{0}\b"  # unless they are variables
_TIMERS = ("time", "timeit", "prun")
OPTIONS = re.compile(r"\s*(?:-[nrpsl] *\w+\s+|-[a-z-]+\s+)*")


def translate(lines: list[str], whole: str) -> list[str]:
    """A `%` that continues an expression or sits in a string is no magic. `whole` is all cells."""
    first = next((line for line in lines if line.strip()), "")
    margin = first[: len(first) - len(first.lstrip(" \t"))]
    waiting = [line.removeprefix(margin) for line in reversed(lines)]
    kept: list[str] = []
    statement_start = 0
    while waiting:
        line = waiting.pop()
        bare = (word := _BARE.match(line)) and not re.search(_BOUND.format(word[1]), whole)
        if not (bare or _MAGIC.match(line) or _HELP.match(line)) or not _is_complete(
            kept[statement_start:]
        ):
            kept.append(line)
            continue
        statement_start, before = len(kept), len(waiting)
        while line.endswith("\\\n") and waiting:
            line = line[:-2] + " " + waiting.pop()
        if asked := _HELP.match(line):
            line = asked[1] + "pass\n"
        elif magic := _MAGIC.match("%" * bool(bare) + line):
            start, sign, rest = magic.groups()
            name, body = sign.lstrip("%"), ""
            if sign.startswith("%%") and name in (*_TIMERS, "capture"):
                stored = rest.split()[-1:] if name == "capture" else []
                line = (
                    "".join(f"{n} = __shell__.captured()" for n in stored if n.isidentifier())
                    + "\n"
                )
            elif name in _TIMERS:
                line = start + OPTIONS.sub("", rest, count=1)
            else:
                while sign.startswith("%%") and waiting and not waiting[-1].startswith("# %%"):
                    body += waiting.pop()
                name = "sx" if sign == "!!" or (sign == "!" and "=" in start) else name
                line = f"{start}__shell__.run_cell_magic{(name, rest.strip(), body)!a}\n"
        kept += [line, *["\n"] * (before - len(waiting))]
    return kept


def _is_complete(lines: list[str]) -> bool:
    try:
        list(tokenize.generate_tokens((line.lstrip(" \t") for line in lines).__next__))
    except (tokenize.TokenError, SyntaxError):
        return False
    return True
