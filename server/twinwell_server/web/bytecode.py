"""Compiling a tab's modules once, here, since that would be a third of each guest's first wait.

Only the tab's version of Python can do it: ours if it is the same, or else the pinned Pyodide under
Node.js or Deno. No guest has a part in it. Where none works, tabs get the sources.
"""

import io
import logging
import marshal
import sys
import tempfile
import zipfile
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from hashlib import sha256
from pathlib import Path

import trio

from . import pins
from .bundle import as_zip, take_modules
from .fetch import Files, WebFilesError, fetch_deno, find_program, read_folder, run_tool, store

log = logging.getLogger(__name__)

FILE = "bytecode.zip"
Bytecode = dict[str, bytes]  # by the `_key` of its source, so that none is ever stale
Way = Callable[[Path], Awaitable[None]]  # of running compiler.py in that folder

IS_THE_TABS_PYTHON = (
    sys.implementation.cache_tag == "cpython-" + pins.PYTHON.replace(".", "")
    and sys.version_info.releaselevel == "final"
)

_BEFORE_THE_TABLE = ("encodings/", "sitecustomize.py", "bundled.py")
_MARSHAL_VERSION = 2  # which every Python writes alike
_COMPILER = {path.name: path.read_bytes() for path in Path(__file__).parent.glob("compiler.*")}
_RECIPE = sha256(b"".join(sorted(_COMPILER.values()))).hexdigest()


def with_bytecode(files: Files, bytecode: Bytecode) -> Files:
    """Each source that has been compiled gives way to an entry in the table of `bundled.py`."""
    output, table = Files(), Files()
    for name, data in files.items():
        if not (code := bytecode.get(_key(name, data))):
            output[name] = data
        elif name.startswith(_BEFORE_THE_TABLE):
            output[f"{name}c"] = code
        else:
            table[name] = code
    return output | {"bundled": marshal.dumps(table, _MARSHAL_VERSION)}


async def find_or_make(
    fetched: Path, kept_in: Path, ways: list[Way], report_start: Callable[[], object] = lambda: None
) -> Bytecode:
    """Compiles only what neither folder has, and keeps all of it in the second."""
    files, sources, bytecode = await trio.to_thread.run_sync(_read, fetched, kept_in)
    missing = {name: data for name, data in sources.items() if _key(name, data) not in bytecode}
    if not missing:
        return bytecode
    report_start()
    try:
        made = await _compile(missing, files, ways)
    except WebFilesError as error:
        log.warning("browsers will start more slowly, with no bytecode: %s", error)
        return bytecode
    bytecode |= {_key(name, data): made[name] for name, data in missing.items()}
    with suppress(OSError):  # it is then made again at the next start
        await trio.to_thread.run_sync(store, {FILE: as_zip(bytecode)}, kept_in)
    return bytecode


def ways_to_compile(report_fetching: Callable[[str], object] | None) -> list[Way]:
    """The cheapest first. With nobody to report to, nothing is fetched."""
    ways: list[Way] = [by_our_python, by_node]
    return [*ways, partial(by_deno, report=report_fetching)] if report_fetching else ways


async def by_our_python(folder: Path) -> None:
    if not IS_THE_TABS_PYTHON:
        raise WebFilesError(f"this is not Python {pins.PYTHON}")
    await run_tool("Python", [sys.executable, "-I", "-Xno_debug_ranges", "compiler.py"], folder)


async def by_node(folder: Path) -> None:
    await run_tool("Node.js", [find_program("node"), "compiler.mjs"], folder)


async def by_deno(folder: Path, report: Callable[[str], object]) -> None:
    report("deno, to compile with")
    only_here = "--no-config", "--no-remote", "--no-prompt", "--allow-read=.", "--allow-write=."
    command = [await fetch_deno(folder), "run", *only_here, "compiler.mjs"]
    await run_tool("Deno", command, folder, DENO_DIR=str(folder), DENO_NO_UPDATE_CHECK="1")


def _key(name: str, source: bytes) -> str:
    return sha256(f"{pins.PYODIDE} {_RECIPE} {name} ".encode() + source).hexdigest()


def _read(fetched: Path, kept_in: Path) -> tuple[Files, Files, Bytecode]:
    """The fetched files, every source, and what bytecode there is of those."""
    files, kept = read_folder(fetched), Bytecode()
    modules = [each for group in take_modules(dict(files)).values() for each in group.items()]
    sources = {name: data for name, data in modules if name.endswith(".py")}
    for folder in {fetched, kept_in}:
        with suppress(OSError, ValueError, zipfile.BadZipFile):
            kept |= _unzipped(folder / FILE)
    keys = (_key(*each) for each in sources.items())
    return files, sources, {key: kept[key] for key in keys if key in kept}


async def _compile(sources: Files, fetched: Files, ways: list[Way]) -> Files:
    reasons = []
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        folder, files = Path(scratch), fetched | _COMPILER | {"sources.zip": as_zip(sources)}
        for way in ways:
            try:
                for name, data in files.items():
                    await trio.Path(folder, name).write_bytes(data)
                await way(folder)
                return await trio.to_thread.run_sync(_unzipped, folder / FILE)
            except (WebFilesError, OSError, zipfile.BadZipFile) as error:
                reasons.append(str(error))
    raise WebFilesError("; ".join(reasons))


def _unzipped(path: Path) -> Files:
    with zipfile.ZipFile(io.BytesIO(path.read_bytes())) as archive:
        return {name: archive.read(name) for name in archive.namelist()}
