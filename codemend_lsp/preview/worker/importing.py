"""How the script imports: its siblings as when run by hand, and always from their source."""

from __future__ import annotations

import builtins
import importlib.util
import os
import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import CodeType, ModuleType
from typing import Any

from .overlay import Overlay
from .watch import Watch

# Python has loaded these before any script starts, so no sibling ever replaces them.
_ALWAYS_LOADED = {"os", "io", "abc", "stat", "site", "codecs", "encodings", "posixpath", "ntpath"}


class Importer:
    """A sibling named like a standard module is the script's to import, and not the libraries'."""

    def __init__(
        self, overlay: Overlay, watch: Watch, adapters: dict[str, Callable[[ModuleType], None]]
    ) -> None:
        self._overlay, self._watch, self._adapters = overlay, watch, adapters
        self._folder = os.path.dirname(os.path.realpath(overlay.script))
        self._standard = os.path.dirname(os.__file__)
        self._siblings: dict[str, ModuleType] = {}

    def install(self, notebook: bool) -> None:
        for name in self._adapters.keys() & sys.modules.keys():
            self._adapters.pop(name)(sys.modules[name])
        with self._overlay.lifted():
            self._watch.note("modules", self._folder)
        sys.path[0] = "" if notebook else self._folder
        sys.meta_path.insert(sys.meta_path.index(PathFinder), self)
        self._real_import = builtins.__import__
        builtins.__import__ = self._import
        cached_code = SourceFileLoader.get_code

        def get_code(loader: Any, name: str) -> CodeType | None:
            if self._watch.is_installed(loader.path) or not self._is_project_file(loader.path):
                self._watch.note("file", loader.path)
                return cached_code(loader, name)
            # Bytecode passes for current if the source kept its size and its second.
            with open(loader.path, "rb") as source:
                return loader.source_to_code(source.read(), loader.path)

        SourceFileLoader.get_code = get_code  # type: ignore[assignment,method-assign]

    def find_spec(self, name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, [self._standard]) if path is None else None
        written = os.path.realpath(os.path.join(sys.path[0], f"{name}.py")) if path is None else ""
        if not spec and self._overlay.shadows.entries.get(written):
            return importlib.util.spec_from_file_location(name, written)
        if name in self._adapters and (spec := spec or PathFinder.find_spec(name, path)):
            self._adapt_after_loading(spec)
        return spec

    def _adapt_after_loading(self, spec: Any) -> None:
        load = spec.loader.exec_module

        def exec_module(module: ModuleType) -> None:
            adapt = self._adapters.pop(spec.name, None)
            load(module)
            if adapt:
                adapt(module)

        spec.loader.exec_module = exec_module

    def _is_project_file(self, path: str) -> bool:
        return path == self._overlay.script or path.startswith(os.path.join(self._folder, ""))

    def _import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> ModuleType:
        main = (globals or {}).get("__name__") == "__main__"  # a notebook has no `__file__`
        importer = self._overlay.script if main else str((globals or {}).get("__file__"))
        ours = not level and self._is_project_file(importer)
        if ours and not self._watch.is_installed(importer) and (sibling := self._hidden(name)):
            return sibling
        return self._real_import(name, globals, locals, fromlist, level)

    def _hidden(self, name: str) -> ModuleType | None:
        """The sibling of that name, where a library's module would be found in its place."""
        if name in self._siblings:
            return self._siblings[name]
        if name in _ALWAYS_LOADED or name in sys.builtin_module_names or "." in name:
            return None
        spec = PathFinder.find_spec(name, [self._folder])
        if not (spec and spec.loader and spec.origin) or spec.origin == self._overlay.script:
            return None
        loaded = getattr(sys.modules.get(name), "__file__", spec.origin)
        if loaded == spec.origin and not PathFinder.find_spec(name, [self._standard]):
            return None
        module = self._siblings[name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
        return module
