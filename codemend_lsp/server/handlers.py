"""How a module says which requests it answers and which notifications it follows."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from typing import Any, NamedTuple, TypeVar

Handler = TypeVar("Handler", bound=Callable[..., Any])
Json = dict[str, Any]


class Request(NamedTuple):
    handler: Callable[..., Any]
    params: type | None
    options: Any
    newest: Callable[[Any], Hashable] | None
    refused: Callable[[], Any] | None


REQUESTS: dict[str, Request] = {}
FOLLOWERS: dict[str, list[Callable[..., None]]] = defaultdict(list)


def answers(
    method: str,
    params: type | None = None,
    *,
    options: Any = None,
    newest: Callable[[Any], Hashable] | None = None,
    refused: Callable[[], Any] | None = None,
) -> Callable[[Handler], Handler]:
    """Registers `handler(server, params)`, or `handler(server, params, document)` where the
    parameters have a `text_document`. Handlers run on one thread, and may be `async`.

    `params` is an attrs class, for a method that LSP does not define.
    `options` go into the server's capabilities.
    A request cancels an unanswered one for which `newest(params)` is the same.
    `refused()` is the result instead of a refusal: editors send some requests on their own, and
    would show the message at every keystroke.
    """

    def register(handler: Handler) -> Handler:
        REQUESTS[method] = Request(handler, params, options, newest, refused)
        return handler

    return register


def follows(*methods: str) -> Callable[[Handler], Handler]:
    """Registers `handler(server, params)`, called once the documents are up to date."""

    def register(handler: Handler) -> Handler:
        for method in methods:
            FOLLOWERS[method].append(handler)
        return handler

    return register


def per_document(params: Any) -> str:
    return params.text_document.uri


def nothing() -> None:
    return None
