"""Print constraints.txt, with each of our dependencies at the lowest version that we admit."""

import re
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def package(requirement: str) -> str:
    return re.split(r"[^\w.-]", requirement)[0].lower().replace("_", "-")


def lowest(requirement: str) -> str:
    if not (bound := re.search(r">= *([\w.]+)", requirement)):
        raise SystemExit(f"pyproject.toml gives {requirement} no lower bound")
    return f"{package(requirement)}=={bound[1]}"


def main() -> None:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    ours = project["dependencies"] + project["optional-dependencies"]["sound"]
    pinned = (ROOT / "constraints.txt").read_text("utf-8").splitlines()
    pins = {package(line): line for line in pinned if package(line)}
    pins |= {package(requirement): lowest(requirement) for requirement in ours}
    print(*pins.values(), sep="\n")


if __name__ == "__main__":
    main()
