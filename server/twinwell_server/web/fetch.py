"""Filling a folder with the pinned files: through npm and pip if they work, else from a CDN."""

import http.client
import os
import shutil
import ssl
import subprocess
import sys
import tarfile
import tempfile
import urllib.request
import zipfile
from collections.abc import Callable
from hashlib import file_digest, sha256
from importlib.util import find_spec
from pathlib import Path, PurePosixPath

import trio
import truststore

from twinwell_protocol.text import tidy
from twinwell_system.files import write_whole

from . import pins

_TOOL_SECONDS = 600
_SILENCE_SECONDS = 30
_MOST_BYTES = 32 * 2**20  # of one file; the largest has 10 MB

Files = dict[str, bytes]


class WebFilesError(Exception):
    """The message is one line that says why."""


class _NpmPackage:
    def __init__(self, package: pins.Package) -> None:
        self.name = package.spec
        self._paths = {PurePosixPath(path).name: path for path in package.files}
        self.hashes = {name: {package.files[path]} for name, path in self._paths.items()}
        self.cdn_paths = {name: f"/npm/{self.name}/{path}" for name, path in self._paths.items()}

    async def with_tool(self, scratch: Path) -> Files:
        options = "--ignore-scripts", "--no-update-notifier", "--cache", str(scratch / "cache")
        await run_tool("npm", [find_program("npm"), "pack", self.name, *options], scratch)
        return await trio.to_thread.run_sync(self._unpack, _only(scratch, "*.tgz"))

    def _unpack(self, archive: Path) -> Files:
        wanted = {f"package/{path}": name for name, path in self._paths.items()}
        with tarfile.open(archive) as members:
            return {
                wanted[member.name]: file.read(_MOST_BYTES)
                for member in members
                if member.name in wanted and member.isfile()
                if (file := members.extractfile(member))
            }


class _Wheel:
    def __init__(self, wheel: pins.Wheel) -> None:
        self.name, self._wheel, self._file = wheel.project, wheel, f"{wheel.project}.whl"
        self.hashes = {self._file: {wheel.from_pip.sha256, wheel.from_cdn.sha256}}
        abi = "cp" + pins.PYTHON.replace(".", "")
        on_cdn = f"{self.name}-{wheel.from_cdn.version}-{abi}-{abi}-{pins.PLATFORM}.whl"
        self.cdn_paths = {self._file: f"/pyodide/v{pins.PYODIDE}/full/{on_cdn}"}

    async def with_tool(self, scratch: Path) -> Files:
        target = "--platform", pins.PLATFORM, "--python-version", pins.PYTHON
        await _pip_download(f"{self.name}=={self._wheel.from_pip.version}", scratch, *target)
        return {self._file: await trio.Path(_only(scratch, "*.whl")).read_bytes()}


_Source = _NpmPackage | _Wheel  # one download, with the `hashes` that each of its files may have


def _sources() -> list[_Source]:
    return [*map(_NpmPackage, pins.PACKAGES), *map(_Wheel, pins.WHEELS)]


def read_folder(folder: Path) -> Files:
    """Every pinned file, checked."""
    files: Files = {}
    for source in _sources():
        try:
            files |= _stored(source, folder)
        except WebFilesError as error:
            advice = f"fill it with: tetris-server --fetch-web-files {folder}"
            raise WebFilesError(f"in {folder}, {error}; {advice}") from error
    return files


async def fill_folder(folder: Path, cdn: str, report: Callable[[str], object]) -> None:
    """Fetches only what is missing or damaged, and reports each download as it starts."""
    missing = await trio.to_thread.run_sync(_missing, folder)
    for number, source in enumerate(missing, 1):
        report(f"{source.name} ({number} of {len(missing)})")
        try:
            await trio.Path(folder).mkdir(parents=True, exist_ok=True)
            await trio.to_thread.run_sync(store, await _fetch(source, cdn), folder)
        except OSError as error:
            raise WebFilesError(f"cannot write to {folder}: {error.strerror}") from error


async def fetch_deno(folder: Path) -> str:
    """Returns the path of the program, which it puts in that folder."""
    await _pip_download(f"deno=={pins.DENO}", folder, "--retries=0")  # we can do without it
    return await trio.to_thread.run_sync(_unpack_deno, _only(folder, "deno-*.whl"))


def _unpack_deno(wheel: Path) -> str:
    with wheel.open("rb") as file:
        if file_digest(file, "sha256").hexdigest() not in pins.DENO_WHEELS:
            raise WebFilesError(f"{wheel.name} does not have its pinned SHA-256")
    name = f"deno-{pins.DENO}.data/scripts/deno{'.exe' if sys.platform == 'win32' else ''}"
    with zipfile.ZipFile(wheel) as archive:
        program = archive.extract(name, wheel.parent)
    Path(program).chmod(0o700)
    return program


def _missing(folder: Path) -> list[_Source]:
    missing = []
    for source in _sources():
        try:
            _stored(source, folder)
        except WebFilesError:
            missing.append(source)
    return missing


def _stored(source: _Source, folder: Path) -> Files:
    files = {}
    for name in source.hashes:
        try:
            files[name] = (folder / name).read_bytes()
        except OSError as error:
            raise WebFilesError(f"cannot read {name}: {error.strerror}") from error
    return _checked(source, files)


def store(files: Files, folder: Path) -> None:
    for name, data in files.items():
        write_whole(folder / name, data)
        (folder / name).chmod(0o644)  # whoever fills a folder is often not who serves it


def _checked(source: _Source, files: Files) -> Files:
    for name, hashes in source.hashes.items():
        if sha256(files.get(name, b"")).hexdigest() not in hashes:
            raise WebFilesError(f"{name} does not have its pinned SHA-256")
    return files


async def _fetch(source: _Source, cdn: str) -> Files:
    try:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            return _checked(source, await source.with_tool(Path(scratch)))
    except (WebFilesError, OSError, EOFError, tarfile.TarError) as error:
        first = error
    try:
        files = {
            name: await trio.to_thread.run_sync(_download, cdn + path, abandon_on_cancel=True)
            for name, path in source.cdn_paths.items()
        }
        return _checked(source, files)
    except (WebFilesError, OSError, http.client.HTTPException) as error:
        why = f"cannot fetch {source.name}: {first}; and from {cdn}: {error}"
        raise WebFilesError(tidy(why)) from error


def _download(url: str) -> bytes:
    context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # Python may have no store
    with urllib.request.urlopen(url, timeout=_SILENCE_SECONDS, context=context) as response:
        return bytes(response.read(_MOST_BYTES))


async def _pip_download(wanted: str, folder: Path, *flags: str) -> None:
    pip = [sys.executable, "-m", "pip"] if find_spec("pip") else [find_program("pip")]
    options = "--only-binary=:all:", "--no-deps", "--no-cache-dir", "--dest=."
    quietly = "--quiet", "--no-input", "--disable-pip-version-check"
    await run_tool("pip", [*pip, "download", wanted, *flags, *options, *quietly], folder)


def find_program(name: str) -> str:
    if not (path := shutil.which(name)):
        raise WebFilesError(f"{name} is not installed")
    return path


def _only(folder: Path, pattern: str) -> Path:
    for path in folder.glob(pattern):
        return path
    raise WebFilesError("nothing was downloaded")


async def run_tool(tool: str, command: list[str], folder: Path, **variables: str) -> None:
    with trio.move_on_after(_TOOL_SECONDS):
        finished = await trio.run_process(
            command,
            cwd=folder,
            env=os.environ | variables,
            stdout=subprocess.DEVNULL,
            capture_stderr=True,
            check=False,
        )
        if finished.returncode:
            raise WebFilesError(
                f"{tool} failed: {tidy(finished.stderr.decode(errors='replace')):.200}"
            )
        return
    raise WebFilesError(f"{tool} took over {_TOOL_SECONDS} seconds")
