"""Importing the bytecode that the server made, from one table. Files would take twice as long."""

import marshal
import sys
from _frozen_importlib import ModuleSpec

_HEADER_BYTES = 16
_modules: dict[str, tuple[str, bytes]] = {}  # by name: its path, and what its .pyc would hold


def add(folder: str) -> None:
    with open(f"{folder}/bundled", "rb") as file:  # noqa: PTH123 - pathlib is in it
        for path, code in marshal.loads(file.read()).items():
            name = path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
            _modules[name] = f"{folder}/{path}", code


class _Importer:
    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        if name not in _modules:
            return None
        origin = _modules[name][0]
        spec = ModuleSpec(name, self, origin=origin)  # type: ignore[arg-type]
        if origin.endswith("/__init__.py"):
            spec.submodule_search_locations = [origin.removesuffix("/__init__.py")]
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        """The usual kind will do."""

    def exec_module(self, module: object) -> None:
        names = vars(module)
        exec(marshal.loads(_modules[names["__name__"]][1][_HEADER_BYTES:]), names)


importer = _Importer()
sys.meta_path.insert(0, importer)
