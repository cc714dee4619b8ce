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

_LEFT_OUT = {".c", ".h", ".pyc", ".pyd", ".pyi", ".so", ".typed"}
# Two thirds of the standard library: the network, processes, tools for programmers, old encodings.
_NEVER_IN_A_TAB = re.compile(
    r"""asyncio/(?!__init__) | importlib/(metadata|resources)/ | urllib/(?!__init__|parse)
    | encodings/(?!__init__|aliases|ascii|idna|latin_1|punycode|\w*unicode_escape|utf_)
    | (_pydatetime|_pyio|_pyrepl|argparse|bdb|compileall|concurrent|configparser|ctypes|doctest
      |email|ftplib|html|http|imaplib|logging|mailbox|mimetypes|modulefinder|multiprocessing
      |optparse|pdb|pickletools|platform|plistlib|poplib|profile|pstats|pydoc|smtplib|socket
      |socketserver|sqlite3|ssl|subprocess|tarfile|tomllib|trace|unittest|wave|wsgiref|xml|xmlrpc
      )[./]""",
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


def standard_zip(standard_library: bytes) -> bytes:
    """What Python needs to start, and the rest of its library that the game may import."""
    files = [each for each in _members(standard_library) if not _NEVER_IN_A_TAB.match(each[0])]
    first = _path_of("twinwell_client") / "browser" / "startup" / "sitecustomize.py"
    return _zip([*files, (first.name, first.read_bytes())])


def game_zip(wheels: Iterable[bytes] = ()) -> bytes:
    """Our own modules, and the libraries that they import."""
    return _zip(chain(*map(_members, wheels), _installed()))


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


def _zip(files: Iterable[tuple[str, bytes]]) -> bytes:
    """The same bytes for the same files.

    Not deflated: gzip on the way does better as a whole, and the page uses each file where it lies.
    """
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as archive:
        for name, data in files:
            archive.writestr(zipfile.ZipInfo(name), data)
    return output.getvalue()
