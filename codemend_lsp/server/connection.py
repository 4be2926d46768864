"""JSON-RPC dispatch: every request gets exactly one answer.

One thread reads, and drops cancelled and superseded requests at once. Another runs the handlers
in order, so documents and parsers are never shared. Slow work goes on from there as `Later`.
Messages stay plain dictionaries: pygls's typed layer leaves a request that it cannot validate
unanswered, and is slower than the answer itself.
"""

import json
import logging
import threading
from collections.abc import Callable, Generator, Hashable, Mapping
from concurrent.futures import Executor
from dataclasses import dataclass
from queue import SimpleQueue
from typing import Any, BinaryIO, NamedTuple, cast

from lsprotocol.types import CANCEL_REQUEST, LSPErrorCodes
from pygls import io_
from pygls.exceptions import (
    JsonRpcException,
    JsonRpcInternalError,
    JsonRpcInvalidRequest,
    JsonRpcParseError,
    JsonRpcRequestCancelled,
)

from codemend_lsp.errors import Refusal
from codemend_lsp.server.params import Params

log = logging.getLogger(__name__)
_encode = json.JSONEncoder(separators=(",", ":"), allow_nan=False, check_circular=False).encode

Identifier = int | str


class Later(NamedTuple):
    """A handler's promise to answer from another thread. `stop` ends the work early."""

    executor: Executor
    work: Callable[[], Any]
    stop: Callable[[], None] | None = None


class Patient(NamedTuple):
    """Work for the handlers' own thread that, at each `yield`, lets waiting messages go first."""

    steps: Generator[None, None, Any]


@dataclass(eq=False, slots=True)
class _Message:
    id: Identifier | None  # None for a notification
    method: str
    params: Any
    lane: Hashable | None = None
    stop: Callable[[], None] | None = None
    paused: Patient | None = None


class Connection:
    """`lanes` names, by method, the requests among which only the newest is worth answering."""

    structure_message = None  # pygls's hook for typed messages

    def __init__(
        self,
        output: BinaryIO,
        on_request: Callable[[str, Params], Any],
        on_notification: Callable[[str, Params], None],
        lanes: Mapping[str, Callable[[Params], Hashable]],
    ) -> None:
        self._writer = io_.StdoutWriter(output)
        self._on_request = on_request
        self._on_notification = on_notification
        self._lanes = lanes
        self._queue: SimpleQueue[_Message | None] = SimpleQueue()
        self._unanswered: set[_Message] = set()
        self._bookkeeping = threading.Lock()
        self._writing = threading.Lock()

    def serve(self, source: BinaryIO) -> None:
        """Returns when the input has ended and all of it has been handled."""
        threading.Thread(target=self._read, args=(source,), name="reader", daemon=True).start()
        while message := self._queue.get():
            if message.id is None:
                self._notify(message)
            elif message.paused:
                self._run(message, self._advance, message.paused)
            else:
                self._run(message, self._on_request, message.method, Params(message.params))

    def handle_message(self, data: Any) -> None:
        """Called by pygls, on the reading thread, with each message."""
        fields = data if isinstance(data, dict) else {}
        identifier, method, params = fields.get("id"), fields.get("method"), fields.get("params")
        named = type(identifier) in (int, str)
        if method is None and ("result" in fields or "error" in fields):
            return  # a response, and this server asks nothing
        if not isinstance(method, str) or ("id" in fields and not named):
            self._send(identifier if named else None, error=JsonRpcInvalidRequest())
        elif method == CANCEL_REQUEST:
            wanted = params.get("id") if isinstance(params, dict) else None
            self._drop(lambda other: other.id == wanted)
        else:
            message = _Message(identifier, method, params)
            if named:
                self._admit(message)
            self._queue.put(message)

    def _read(self, source: BinaryIO) -> None:
        def unreadable(error: Exception, _: object) -> None:
            self._send(None, error=JsonRpcParseError(f"This message is not JSON: {error}"))

        try:
            io_.run(threading.Event(), source, cast(Any, self), log, unreadable)
        finally:
            self._queue.put(None)

    def _admit(self, message: _Message) -> None:
        if lane_of := self._lanes.get(message.method):
            try:
                message.lane = message.method, lane_of(Params(message.params))
            except JsonRpcException:
                pass  # its handler will say what is wrong with it
            else:
                self._drop(lambda other: other.lane == message.lane)
        with self._bookkeeping:
            self._unanswered.add(message)

    def _drop(self, unwanted: Callable[[_Message], bool]) -> None:
        with self._bookkeeping:
            dropped = [message for message in self._unanswered if unwanted(message)]
        for message in dropped:
            if self._claim(message):
                self._send(message.id, error=JsonRpcRequestCancelled())
                if message.stop:
                    message.stop()

    def _claim(self, message: _Message) -> bool:
        """True for the one caller that gets to answer."""
        with self._bookkeeping:
            waiting = message in self._unanswered
            self._unanswered.discard(message)
        return waiting

    def _notify(self, message: _Message) -> None:
        try:
            self._on_notification(message.method, Params(message.params))
        except (JsonRpcException, Refusal) as error:
            log.warning("Ignored %s: %s", message.method, error)
        except Exception:
            log.exception("Failed on %s", message.method)

    def _run(self, message: _Message, work: Callable[..., Any], *arguments: Any) -> None:
        if message not in self._unanswered:
            return
        try:
            result = work(*arguments)
            if isinstance(result, Patient):
                message.paused = result
                self._queue.put(message)
                return
            if isinstance(result, Later):
                message.stop = result.stop
                if result.stop and message not in self._unanswered:  # dropped in the meantime
                    result.stop()
                result.executor.submit(self._run, message, result.work)
                return
            body = _response(message.id, result, None)
        except JsonRpcException as error:
            body = _response(message.id, None, error)
        except Refusal as refusal:
            failed = JsonRpcException(str(refusal), LSPErrorCodes.RequestFailed.value)
            body = _response(message.id, None, failed)
        except Exception as error:
            log.exception("Failed on %s", message.method)
            body = _response(message.id, None, JsonRpcInternalError(f"CodeMend failed: {error!r}"))
        if self._claim(message):
            self._write(body)

    def _advance(self, work: Patient) -> Any:
        try:
            next(work.steps)
        except StopIteration as finished:
            return finished.value
        return work

    def _send(self, identifier: Identifier | None, error: JsonRpcException) -> None:
        self._write(_response(identifier, None, error))

    def _write(self, body: bytes) -> None:
        try:
            with self._writing:
                self._writer.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        except OSError:
            self._queue.put(None)  # nobody is listening any more


def _response(identifier: Identifier | None, result: Any, error: JsonRpcException | None) -> bytes:
    outcome = {"result": result}
    if error:
        outcome = {"error": {"code": error.code, "message": error.message}}
    return _encode({"jsonrpc": "2.0", "id": identifier, **outcome}).encode()
