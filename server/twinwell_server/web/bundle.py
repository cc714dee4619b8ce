"""What the tab takes from this installation, so that it and the server never differ in version."""

import io
import zipfile
from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path

from .fetch import Files, WebFilesError

OURS = ("twinwell_engine", "twinwell_protocol", "twinwell_system", "twinwell_client")
LIBRARIES = ("py_fumen_py", "qrcodegen", "tomlkit", "wcwidth")  # each runs as pure Python

_LEFT_OUT = {".c", ".h", ".pyc", ".pyd", ".pyi", ".so", ".typed"}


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


def python_zip(archives: Iterable[bytes] = ()) -> bytes:
    """Every module that the tab may import: those in `archives`, and ours.

    The same bytes for the same code. Not deflated: gzip on the way does better as a whole, and
    the page can then use each file where it lies.
    """
    output, page = io.BytesIO(), page_folder()
    with zipfile.ZipFile(output, "w") as archive:
        for other in map(zipfile.ZipFile, map(io.BytesIO, archives)):
            for name in other.namelist():
                if not name.endswith(("/", *_LEFT_OUT - {".so"})):
                    archive.writestr(zipfile.ZipInfo(name), other.read(name))
        for top in map(_path_of, OURS + LIBRARIES):
            for path in sorted(top.rglob("[!.]*")) if top.is_dir() else [top]:
                skipped = path.suffix in _LEFT_OUT or path.parent.name == "__pycache__"
                if path.is_file() and not skipped and path.parent != page:
                    name = path.relative_to(top.parent).as_posix()
                    archive.writestr(zipfile.ZipInfo(name), path.read_bytes())
    return output.getvalue()
