"""pygls's protocol, changed so that every request gets exactly one answer."""

from __future__ import annotations

import json
import logging
from collections.abc import Hashable
from contextlib import suppress
from typing import Any

import cattrs
from lsprotocol import converters, types
from pygls.exceptions import (
    JsonRpcException,
    JsonRpcInvalidParams,
    JsonRpcInvalidRequest,
    JsonRpcServerNotInitialized,
)
from pygls.lsp.server import LanguageServer
from pygls.protocol import JsonRPCNotification, JsonRPCRequestMessage, LanguageServerProtocol

from codemend_lsp.server.handlers import REQUESTS
from codemend_lsp.server.workspace import Documents

log = logging.getLogger(__name__)
_NAMES = {str: "a string", int: "an integer", bool: "true or false"}


def strict_converter() -> cattrs.Converter:
    """cattrs alone would turn a null into the string "None"."""

    def exact(value: Any, kind: type) -> Any:
        if kind in _NAMES and type(value) is not kind:
            raise ValueError(f"must be {_NAMES[kind]}")
        return kind(value)  # an enumeration of them comes here too

    converter = converters.get_converter()
    for kind in _NAMES:
        converter.register_structure_hook(kind, exact)
    return converter


class Protocol(LanguageServerProtocol):
    """pygls is silent after a message that it cannot read, or a result that it cannot write."""

    _workspace: Documents | None

    def __init__(self, server: LanguageServer, converter: cattrs.Converter) -> None:
        super().__init__(server, converter)
        self._newest: dict[Hashable, int | str] = {}

    def structure_message(self, data: dict[str, Any]) -> dict[str, Any]:
        return data  # `handle_message` does it, where a failure can still be answered

    def handle_message(self, message: Any) -> None:
        fields = message if isinstance(message, dict) else {}
        identifier, method = fields.get("id"), fields.get("method")
        named = type(identifier) in (int, str)
        if method is None and ("result" in fields or "error" in fields):
            with suppress(JsonRpcException):  # which pygls has logged
                super().handle_message(super().structure_message(fields))
        elif not isinstance(method, str) or ("id" in fields and not named):
            self.refuse(identifier if named else None, JsonRpcInvalidRequest())
        elif named:
            self._admit(fields["id"], method, fields.get("params"))
        elif self._workspace or method == types.EXIT:
            self._notice(method, fields.get("params"))

    def refuse(self, identifier: Any, error: JsonRpcException) -> None:
        self._send_response(identifier, error=error.to_response_error())

    def _admit(self, identifier: int | str, method: str, fields: Any) -> None:
        try:
            starting = method == types.INITIALIZE
            if not (starting or self._workspace):
                raise JsonRpcServerNotInitialized
            if self._shutdown or (starting and self._workspace):
                raise JsonRpcInvalidRequest(f"It is too late for {method}.")
            self._get_handler(method)
            params = self._typed(method, fields)
        except JsonRpcException as error:
            return self.refuse(identifier, error)
        if request := REQUESTS.get(method):
            if request.newest:
                lane = method, request.newest(params)
                if self._newest.get(lane) in self._request_futures:
                    self._handle_cancel_notification(self._newest[lane])
                self._newest[lane] = identifier
            # The handler may run after later changes, but its positions are those of now.
            params = params, self._workspace and self._workspace.asked_about(params)
        return super().handle_message(JsonRPCRequestMessage(identifier, method, "2.0", params))

    def _notice(self, method: str, fields: Any) -> None:
        try:
            params = self._typed(method, fields)
        except JsonRpcException as error:
            log.warning("Ignored %s: %s", method, error)
            if method == types.TEXT_DOCUMENT_DID_CHANGE:  # our copy is no longer the editor's
                with suppress(KeyError, TypeError):
                    self.workspace.remove_text_document(fields["textDocument"]["uri"])
        else:
            super().handle_message(JsonRPCNotification(method, "2.0", params))

    def _typed(self, method: str, fields: Any) -> Any:
        standard = types.METHOD_TO_TYPES.get(method)
        kind: Any = standard[2] if standard else method in REQUESTS and REQUESTS[method].params
        if not kind:
            return None
        if not isinstance(fields := fields or {}, dict):  # Lua sends {} as []
            raise JsonRpcInvalidParams("params must be an object.")
        if method == types.TEXT_DOCUMENT_CODE_ACTION and isinstance(fields.get("context"), dict):
            fields["context"]["diagnostics"] = []  # other tools', and not always valid
        if method == types.INITIALIZE:
            fields["capabilities"] = self._readable(fields.get("capabilities"))
        try:
            return self._converter.structure(fields, kind)
        except Exception as error:
            faults = cattrs.transform_error(error, "params", _fault)
            raise JsonRpcInvalidParams("; ".join(faults)) from error

    def _readable(self, capabilities: Any) -> dict[str, Any]:
        """Without those that lsprotocol rejects, as it does the values of a newer protocol."""

        def is_valid(fields: dict[str, Any]) -> bool:
            try:
                return bool(self._converter.structure(fields, types.ClientCapabilities))
            except Exception:
                return False

        if not isinstance(capabilities, dict) or is_valid(capabilities):
            return capabilities or {}
        return {
            group: {name: each for name, each in members.items() if is_valid({group: {name: each}})}
            for group, members in capabilities.items()
            if isinstance(members, dict)
        }

    def _send_response(self, msg_id: Any, result: Any = None, error: Any = None) -> None:
        outcome = {"error": error} if error else {"result": result}
        self._send_data({"jsonrpc": "2.0", "id": msg_id, **outcome})

    def _send_data(self, data: Any) -> None:
        """Raises for what is not JSON, so that the caller answers with an error instead."""
        text = json.dumps(
            data, default=self._serialize_message, separators=(",", ":"), allow_nan=False
        )
        assert self.writer
        try:
            self.writer.write(f"Content-Length: {len(text)}\r\n\r\n{text}".encode())
        except OSError:  # nobody is listening any more
            self._handle_notification(types.EXIT, None)


def _fault(error: BaseException, _: object) -> str:
    return "missing" if isinstance(error, KeyError) else str(error)
