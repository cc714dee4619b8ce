"""What the tab takes from this installation, so that it and the server never differ in version."""

import io
import re
import zipfile
from collections.abc import Iterable, Iterator
from importlib.util import find_spec
from itertools import chain
from pathlib import Path

from .fetch import Files, WebFilesError

OURS = ("twinwell_engine", "twinwell_protocol", "twinwell_system", "twinwell_client")
LIBRARIES = ("py_fumen_py", "qrcodegen", "tomlkit", "wcwidth")  # each runs as pure Python

_STARTUP = "twinwell_client/browser/startup/"  # Python runs these before the game has arrived
_LEFT_OUT = {".c", ".h", ".pyc", ".pyd", ".pyi", ".so", ".typed"}
_NEVER_IN_A_TAB = re.compile(
    r"""
    # Built into the interpreter.
    (_collections_abc|codecs|importlib/_bootstrap\w*|ntpath|os|posixpath|runpy|site|zipimport)\.
    # Networks and processes.
    | (_ssl|asyncio/(?!__init__)\w+|concurrent|email|ftplib|http|imaplib|mailbox|mimetypes
      |multiprocessing|netrc|poplib|selectors|smtplib|socket|socketserver|ssl|subprocess
      |urllib/(?!__init__|parse)\w+|wsgiref|xmlrpc|pyodide/(console|http))[./]
    # Tools for programmers.
    | (_pydatetime|_pyio|_pyrepl|_sysconfigdata[\w-]+|argparse|bdb|cmd|code|compileall|cProfile
      |ctypes|doctest|importlib/(metadata|resources)|logging|modulefinder|optparse|pdb|pickletools
      |platform|profile|pstats|pyclbr|pydoc|symtable|sysconfig|tabnanny|timeit|trace|tracemalloc
      |unittest|zipapp)[./]
    # Formats that the game does not read.
    | (configparser|csv|html|pickle|plistlib|sqlite3|tarfile|tomllib|wave|xml|zoneinfo)[./]
    | encodings/(?!__init__|aliases|ascii|latin_1|\w*unicode_escape|utf_)
    # What is for terminals.
    | twinwell_system/(arguments|folders)\. | wcwidth/table_grapheme_overrides/_known
    | twinwell_client/(__main__|asyncio_runtime|cli|bot/(__main__|online|options|tbp|thinker)
      |hosting/(child|server_process)|net/(routes|tcp|tls|websocket)
      |terminal/(console|macos|posix|windows|x11))[./]
    """,
    re.VERBOSE,
)


def _path_of(package: str) -> Path:
    """Its folder, or its file if it is a lone module. Found without importing it."""
    spec = find_spec(package)
    if not spec or not spec.origin:
        raise WebFilesError(f"{package} is not installed")
    return Path(spec.origin).parent if spec.submodule_search_locations else Path(spec.origin)


def page_folder() -> Path:
    return _path_of("twinwell_client") / "browser" / "page"


def page_files(folder: Path) -> Files:
    if not (folder / "index.html").exists():
        raise WebFilesError(f"there is no index.html in {folder}; install Twinwell again")
    return {path.name: path.read_bytes() for path in sorted(folder.glob("[!.]*.*"))}


def take_modules(files: Files) -> dict[str, Files]:
    """Takes the archives out of the fetched files. Returns the modules of each of our zips."""
    library = _members(files.pop("python_stdlib.zip"))
    wheels = [files.pop(name) for name in list(files) if name.endswith(".whl")]
    python, game = _for_a_tab(library), _for_a_tab(chain(*map(_members, wheels), _installed()))
    for name in [name for name in game if name.startswith(_STARTUP)]:
        python[name.removeprefix(_STARTUP)] = game.pop(name)
    return {"python.zip": python, "game.zip": game}


def _for_a_tab(files: Iterable[tuple[str, bytes]]) -> Files:
    return {name: data for name, data in files if not _NEVER_IN_A_TAB.match(name)}


def _members(archive: bytes) -> Iterator[tuple[str, bytes]]:
    with zipfile.ZipFile(io.BytesIO(archive)) as members:
        for name in members.namelist():
            if name.endswith((".py", ".so")):
                yield name, members.read(name)


def _installed() -> Iterator[tuple[str, bytes]]:
    page = page_folder()
    for top in map(_path_of, OURS + LIBRARIES):
        for path in sorted(top.rglob("[!.]*")) if top.is_dir() else [top]:
            skipped = path.suffix in _LEFT_OUT or path.parent.name == "__pycache__"
            if path.is_file() and not skipped and path.parent != page:
                yield path.relative_to(top.parent).as_posix(), path.read_bytes()


def as_zip(files: Files) -> bytes:
    """The same bytes for the same files.

    Not deflated: gzip on the way does better as a whole, and the page uses each file where it lies.
    """
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name), data)
    return output.getvalue()
