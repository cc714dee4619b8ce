# shellcheck shell=sh
# Sourced by the other scripts. `prepare EXTRAS` leaves $bin pointing at a virtual environment
# that has the project installed, and does nothing when that is already so.

root=$(CDPATH='' cd -- "$(dirname -- "$0")/.." && pwd)
venv=$root/.venv
bin=$venv/bin
constraints=$root/constraints.txt

find_python() {
    for candidate in ${PYTHON:-} python3 python3.14 python3.13 python3.12 python3.11 python; do
        if "$candidate" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            echo "$candidate"
            return
        fi
    done
    echo "Twinwell needs Python 3.11 or newer. Install it, or name it: PYTHON=/path/to/python" >&2
    return 1
}

prepare() {
    stamp=$venv/installed$1
    wanted="$root $(cat "$root/pyproject.toml" "$constraints" | cksum)"
    if [ -x "$bin/python" ] && [ "$(cat "$stamp" 2>/dev/null)" = "$wanted" ]; then
        return
    fi
    echo "Installing what Twinwell needs into ${venv##*/} (only this once)..." >&2
    if ! "$bin/python" -m pip --version >/dev/null 2>&1; then
        python=$(find_python) || exit 1
        "$python" -m venv --clear "$venv" >&2 || {
            echo "Could not make ${venv##*/}. On Debian or Ubuntu: apt install python3-venv" >&2
            exit 1
        }
    fi
    (cd "$root" && "$bin/python" -m pip install --quiet --disable-pip-version-check \
        --constraint "$constraints" --editable ".$1" >"$venv/install.log" 2>&1) || {
        cat "$venv/install.log" >&2
        echo "Could not install Twinwell's dependencies: see pip's message above." >&2
        exit 1
    }
    "$bin/python" -m compileall -q "$root/protocol" "$root/server" "$root/client" >&2
    echo "$wanted" >"$stamp"
}
