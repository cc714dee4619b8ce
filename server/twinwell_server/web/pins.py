"""The files that a tab needs from other projects, with their SHA-256.

Pyodide and the wheels share an ABI, so they change together. The CDN has no copy of PyPI's wheels
but has Pyodide's own builds, whose names and hashes are in `pyodide-lock.json`.
"""

# ruff: noqa: E501

from typing import NamedTuple

PYODIDE = "314.0.8"
PYTHON = "3.14"
PLATFORM = "pyemscripten_2026_0_wasm32"


class Package(NamedTuple):
    spec: str  # as npm and the CDN name it
    files: dict[str, str]


class Build(NamedTuple):
    version: str
    sha256: str


class Wheel(NamedTuple):
    project: str
    from_pip: Build
    from_cdn: Build


PACKAGES = (
    Package(
        f"pyodide@{PYODIDE}",
        {
            "pyodide.mjs": "1bb8cc14f9405aaa7cd4e00c12edd0a8539de9cc026618d6ee5a9663f367dc70",
            "pyodide.asm.mjs": "22514b8be6980e28a02c8b1d6387ce8dfe666fc4edf8d547cff5dce29ff4d972",
            "pyodide.asm.wasm": "e14d49ceca9b4a0e274ea918f3a898de2d3880b6e5573a6cfe1a2267ecc70329",
            "python_stdlib.zip": "2bd3394a145bfbbe5bbc9d9d6ab9136abbb986c6fef6c142b3a2962227aa5c28",
            "pyodide-lock.json": "5dc2fc119108bc148c7457dc86e7675b5c87e1cafd420b9c34c1eaef7b36c010",
        },
    ),
    Package(
        "tweetnacl@1.0.3",
        {"nacl-fast.min.js": "3ec535c004aeeb225785d8e93fb33bf99f52e399bd7dfc01969b5629baea5131"},
    ),
    Package(
        "@xterm/xterm@6.0.0",
        {
            "lib/xterm.mjs": "b336ec65a086c056d4804b3d4c2347da5663d3f23c3f25be866467bd8857ad59",
            "css/xterm.css": "854a7c0fb70e8b1a083c16797ab827299fb18744f5ad34f227b48337e33293c6",
        },
    ),
    Package(
        "@xterm/addon-unicode11@0.9.0",
        {
            "lib/addon-unicode11.mjs": "37bb2d573c615661c875398be2a3497e02bd21d7202a5d1159f6ab70a8cfc2f2",
        },
    ),
    Package(
        "@xterm/addon-webgl@0.19.0",
        {
            "lib/addon-webgl.mjs": "5ac2cbbb8a861ba99176eda0ee91f10c08de32d091e3488edf699ad111131ebb",
        },
    ),
)

WHEELS = (
    Wheel(
        "msgspec",
        Build("0.23.0", "1836f50ad87e7c56600b648a1b75c3bbcce62835cb1f489435fc5fee8d068831"),
        Build("0.20.0", "2a4075cee8afc2c0424c63ae1a9b0655e727478df7fa2eb78f86f846fc5fb4bd"),
    ),
    Wheel(
        "msgpack",
        Build("1.2.4", "06a0657a4110d563255006b7cb7147432f67827144e429c2cdb1c967548d1817"),
        Build("1.1.2", "6f33ca4ae9f5f2bff8759a8b21a7544f7a5a595ad3e848e179eb9f86458dbc22"),
    ),
)

# It runs Pyodide once, to make bytecode, on a host that has nothing else that can.
DENO = "2.9.9"
DENO_WHEELS = {
    "11b9e12f11afccf78349357ac350db09f48e0c2573a81cc917e8557b513a3c71",  # macosx_10_12_x86_64
    "587a79f0ea985e6515b4955c6cb03afd634ee7c4e4ac9eca068dc5b37bd0e69b",  # macosx_11_0_arm64
    "f693a51b9181a30ec4d5c93dbe56783663a0557ba2c7cba45115cbf35d1d48bc",  # manylinux_2_27_aarch64
    "f7ecb463b29d75a766566ef8cb70b1c0ca22985c99e6039fcf1155157eaf3cd1",  # manylinux_2_27_x86_64
    "76e2b0446b16010c93a6e21c7f690d6111056e9f072bcb2dc21731fe1654d22b",  # win_amd64
}
