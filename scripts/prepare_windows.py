"""For play.cmd: install the project into a virtual environment, unless that is already so."""

import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FOLDER = ROOT / ".venv-windows"  # WSL may have its own in the same clone


def main():
    python, stamp = FOLDER / "Scripts" / "python.exe", FOLDER / "installed"
    pins = ROOT / "constraints.txt"
    wanted = f"{ROOT}{sys.version}".encode() + (ROOT / "pyproject.toml").read_bytes()
    wanted += pins.read_bytes()
    if python.exists() and stamp.exists() and stamp.read_bytes() == wanted:
        return
    print(f"Installing what Twinwell needs into {FOLDER.name} (only this once)...", file=sys.stderr)
    venv.create(FOLDER, clear=True, with_pip=True)
    pip = [python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.call([*pip, "--constraint", pins.name, "--editable", "."], cwd=ROOT):
        sys.exit("Could not install Twinwell's dependencies: see pip's message above.")
    stamp.write_bytes(wanted)


if __name__ == "__main__":
    main()
