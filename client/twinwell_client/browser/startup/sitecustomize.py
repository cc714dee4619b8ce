"""Python runs this as it starts in a tab, before Pyodide's own modules are imported.

A first visit is mostly spent compiling. So large modules that are imported on the way to the first
screen, but not used, are put off until something in them is.
"""

# ruff: noqa: E402

import gc
import sys

sys.dont_write_bytecode = False  # the page keeps it for the next visit
gc.disable()  # importing makes no garbage; `App.start` turns it on again

from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType
from typing import Any

# Each module, with the names that other modules import from it at their own start.
_PUT_OFF = {
    "asyncio": ["get_event_loop", "InvalidStateError"],
    "pyodide.webloop": [],  # it would load asyncio
    "tomlkit": [],
    "wcwidth.linebreak": ["LineBreak", "iter_line_breaks"],
    "wcwidth.textwrap": ["SequenceTextWrapper", "wrap"],  # it would load linebreak
    "zipfile": ["ZipFile"],
}


class _LateLoader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        names, run = vars(module), super().exec_module

        def load(name: str) -> Any:
            if name.startswith("__"):
                raise AttributeError(name)
            if names.get("__getattr__") is load:
                del names["__getattr__"]
                run(module)
            return getattr(module, name)

        def stand_in(name: str) -> object:
            return lambda *arguments, **options: load(name)(*arguments, **options)

        names.update({name: stand_in(name) for name in _PUT_OFF[self.name]}, __getattr__=load)
        if self.name == "pyodide.webloop":
            names["_initialize_event_loop"] = lambda: None  # we have a runtime of our own


class _LateFinder:
    def find_spec(self, name: str, path: Any, target: object = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name in _PUT_OFF else None
        if spec and spec.origin:
            spec.loader = _LateLoader(name, spec.origin)
        return spec


sys.meta_path.insert(0, _LateFinder())
