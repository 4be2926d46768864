"""One use of each feature. Each gives its answer, which must not be empty."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from itertools import count, product

from training.benchmark.client import Json, NoAnswer
from training.benchmark.opened import Opened

Feature = Callable[[Opened], object]

_WISHES = [
    "make the bars thinner",
    "put the legend below the plot",
    "colour the bars orange",
    "add a faint grid",
    "larger title",
    "rotate the month names",
    "write each value on its bar",
    "remove the top and right borders",
    "start the y axis at 2",
    "give the bars a black outline",
]
_WORDINGS = ["{}", "please {}", "{} please", "now {}", "can you {}", "just {}", "{} here", "{} too"]
# More than the server remembers, so that each is read anew.
_REQUESTS = [
    wording.format(wish) + ending
    for ending, wording, wish in product(["", ".", "!", "?"], _WORDINGS, _WISHES)
]
_turns = count()


def request() -> str:
    return _REQUESTS[next(_turns) % len(_REQUESTS)]


def query(opened: Opened, text: Callable[[], str] = request, scope: tuple[str, ...] = ()) -> object:
    cursor = opened.after("plt.bar(")
    answer = opened.request(
        "codemend/query", query=text(), position=cursor, scope=scope, keepScope=True
    )
    return tuple(answer["scope"]) == scope and answer["suggestions"]


def _query_without_cursor(opened: Opened) -> object:
    return opened.request("codemend/query", query=request())["suggestions"]


def _two_wishes() -> str:
    return f"{request().rstrip('.!?')} and {request()}"


def completion(opened: Opened, after: str = '"sales", ') -> object:
    answer = opened.request("textDocument/completion", position=opened.after(after))
    return answer and answer["items"]


def _hover(opened: Opened) -> object:
    return opened.request("textDocument/hover", position=opened.after("plt.ba"))


def _code_action(opened: Opened, first: str, second: str) -> object:
    selected = opened.between(first, second)
    return opened.request("textDocument/codeAction", range=selected, context={"diagnostics": []})


def _colours(opened: Opened) -> object:
    return opened.request("textDocument/documentColor")


def _gallery_search(opened: Opened) -> object:
    wanted = f"a bar chart, and {request()}"
    return opened.request("codemend/gallery", query=wanted)["examples"]


def _gallery_insertion(opened: Opened) -> object:
    (example,) = opened.request("codemend/gallery", limit=1)["examples"]
    cursor = opened.after("plt.show()")
    return opened.request("codemend/gallery/insert", id=example["id"], position=cursor)["edit"]


def new_edit(opened: Opened) -> Json:
    at = opened.between('"sales", ', '"sales", ')
    edits = [{"range": at, "newText": f"width={0.3 + next(_turns) / 10_000:.4f}"}]
    return {"changes": {opened.uri: edits}}


def preview(opened: Opened) -> object:
    """Of an edit that has not been drawn before."""
    return preview_with(opened, edit=new_edit(opened))


def preview_with(opened: Opened, **params: object) -> object:
    answer = opened.request("codemend/preview", **params)
    if "error" in answer:
        raise NoAnswer(answer["error"]["message"])
    return answer["images"]


# Where any name may stand, the peer infers each one; after a keyword it only lists keywords.
PEER_COMPLETIONS: dict[str, Feature] = {
    "any name": partial(completion, after="months, sales, "),
    "keywords": completion,
}
SHARED_WITH_PEER: dict[str, Feature] = {
    "completion": completion,
    "hover": _hover,
    "code action on a call": partial(_code_action, first="plt.bar(", second="plt.bar(months"),
}
OURS: dict[str, Feature] = {
    "query": query,
    "query, no cursor": _query_without_cursor,
    "query, two wishes": partial(query, text=_two_wishes),
    "query, empty": partial(query, text=str),
    "layer of parameters": partial(query, text=str, scope=("plt.bar",)),
    "layer of values": partial(query, text=str, scope=("plt.bar", "plt.bar@color")),
    "layer of keys": partial(query, text=str, scope=("plt.title", "plt.title@bbox")),
    **SHARED_WITH_PEER,
    "code action on a comment": partial(_code_action, first="# make", second="# make"),
    "document colours": _colours,
    "gallery search": _gallery_search,
    "gallery insertion": _gallery_insertion,
}
