"""Python runs this as it starts in a tab, before Pyodide's own modules are imported.

Modules that are imported on the way to the room, but not used, are put off until something in them
is. Some are private to the pinned Pyodide, so `tests/browser/test_start.py` checks them all.
"""

# ruff: noqa: E402

import gc
import sys

sys.dont_write_bytecode = False  # of any sources; the page keeps it for the next visit
gc.disable()  # importing makes no garbage; `App.start` turns it on again

import bundled  # type: ignore[import-not-found]

bundled.add("/library")
sys.path[:] = ["/library", "/game"]  # each import that fails would search the others

from importlib import machinery
from types import ModuleType
from typing import Any, cast

# Each module, with the functions that other modules import from it at their own start.
_PUT_OFF = {
    "_pyodide.docstring": [],  # it would load inspect
    "_pyodide.jsbind": ["bind_class_sig", "func_to_sig", "get_attr_sig"],  # so would this
    "asyncio": ["get_event_loop", "InvalidStateError"],
    "base64": ["b64encode", "urlsafe_b64decode", "urlsafe_b64encode"],
    "glob": ["_StringGlobber", "_no_recurse_symlinks"],
    "hmac": [],
    # A dataclass with slots, or with no docstring, would load this.
    "inspect": ["Parameter", "Signature", "signature"],
    "ipaddress": [],
    "msgspec._json_schema": ["schema", "schema_components"],
    "msgspec.inspect": [],
    "msgspec.toml": [],
    "msgspec.yaml": [],
    "pyodide._package_loader": [],
    "pyodide.webloop": [],  # it would load asyncio
    "secrets": ["token_hex"],
    "shlex": [],
    "traceback": ["print_exception"],
    "warnings": [],
    "wcwidth.linebreak": ["LineBreak", "iter_line_breaks"],
    "wcwidth.textwrap": ["SequenceTextWrapper", "wrap"],  # it would load linebreak
}


def _read_by_pyodide(module: str) -> dict[str, object]:
    """What Pyodide takes from a module as it starts, and cannot wait for."""
    if module == "pyodide.webloop":
        return {"_initialize_event_loop": lambda: None}  # we have a runtime of our own
    if module == "pyodide._package_loader":
        from pathlib import Path

        game = Path("/game")
        return {"SITE_PACKAGES": game, "DSO_DIR": game, "init_loaded_packages": lambda: None}
    if module == "_pyodide.docstring":
        return {"get_cmeth_docstring": lambda function: ""}
    if module == "inspect":
        return {"iscoroutinefunction": lambda function: False}  # with no event loop, none is
    if module == "_pyodide.jsbind":
        core = sys.modules["_pyodide_core"]
        plain, result = core.py2js_default, core.js2py_default_call_result
        anything = core.JsFuncSignature(None, False, 0, (), (), plain, (), (), (), plain, result)
        return {"default_signature": anything, "no_default": object()}
    return {}


class _LateLoader:
    def __init__(self, loader: Any) -> None:
        self._loader = loader

    def create_module(self, spec: object) -> None:
        """The usual kind will do."""

    def exec_module(self, module: ModuleType) -> None:
        names, run = vars(module), self._loader.exec_module

        def load(name: str) -> Any:
            if name.startswith("__"):
                raise AttributeError(name)
            if names.get("__getattr__") is load:
                del names["__getattr__"]
                run(module)
            return getattr(module, name)

        def stand_in(name: str) -> object:
            return lambda *arguments, **options: load(name)(*arguments, **options)

        names.update({name: stand_in(name) for name in _PUT_OFF[module.__name__]}, __getattr__=load)
        names.update(_read_by_pyodide(module.__name__))


class _LateFinder:
    def find_spec(self, name: str, path: Any, target: object = None) -> machinery.ModuleSpec | None:
        if name not in _PUT_OFF:
            return None
        spec = bundled.importer.find_spec(name, path) or machinery.PathFinder.find_spec(name, path)
        if spec:
            spec.loader = cast(Any, _LateLoader(spec.loader))
        return cast(machinery.ModuleSpec | None, spec)


sys.meta_path.insert(0, _LateFinder())
