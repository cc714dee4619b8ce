"""What every command does as it starts, so that it prints and stops alike on every system."""

import io
import signal
import sys
import time
from typing import Any

# For a child, so that Ctrl-Z, Ctrl-C and closing this window do not stop it with no goodbye.
_NEW_PROCESS_GROUP, _NO_WINDOW = 0x200, 0x8000000
DETACHED: dict[str, Any] = (
    {"creationflags": _NEW_PROCESS_GROUP | _NO_WINDOW}
    if sys.platform == "win32"
    else {"start_new_session": True}
)

if sys.platform == "win32":
    import ctypes

    STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGBREAK)
    _WINDOW_CLOSED = 2
    _LINGER_SECONDS = 4.5  # Windows allows five

    def _linger(event: int) -> bool:
        """Windows ends the process when this returns, so it waits for us to end by ourselves."""
        if event == _WINDOW_CLOSED:
            signal.raise_signal(signal.SIGBREAK)
            time.sleep(_LINGER_SECONDS)
        return False

    _on_console_event = ctypes.WINFUNCTYPE(ctypes.c_int, ctypes.c_ulong)(_linger)
else:
    STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)


def stop_when_window_closes() -> None:
    """On Windows that becomes SIGBREAK, with time to say goodbye. Call it once that is handled."""
    if sys.platform == "win32":
        ctypes.windll.kernel32.SetConsoleCtrlHandler(_on_console_event, True)


def print_any_text() -> None:
    """Windows gives a pipe an old code page, and any locale may lack some name's letters."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            encoding = "utf-8" if sys.platform == "win32" else None
            stream.reconfigure(encoding=encoding, errors="replace")
