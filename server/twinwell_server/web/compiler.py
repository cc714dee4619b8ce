"""Run by the tab's version of Python, in a folder that holds sources.zip. It makes bytecode.zip."""

import ast
import marshal
import zipfile
from importlib.util import MAGIC_NUMBER

_NO_DATE_OR_SIZE = bytes(12)  # the rest of the header, which is not read where there is no source


def _without_annotations(source: bytes) -> ast.Module:
    """Each function's would be a second function. Classes keep theirs, which declare fields."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            node.returns = None
        elif isinstance(node, ast.arg):
            node.annotation = None
    return tree


def main() -> None:
    with zipfile.ZipFile("sources.zip") as sources, zipfile.ZipFile("bytecode.zip", "w") as output:
        for name in sources.namelist():
            source, is_ours = sources.read(name), name.startswith("twinwell_")
            tree = _without_annotations(source) if is_ours else source
            level = 0 if is_ours else 2  # which leaves out docstrings and assertions
            code = compile(tree, name, "exec", dont_inherit=True, optimize=level)
            output.writestr(name, MAGIC_NUMBER + _NO_DATE_OR_SIZE + marshal.dumps(code))


if __name__ == "__main__":
    main()
