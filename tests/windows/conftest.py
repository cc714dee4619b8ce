"""What differs on Windows. `scripts/test-windows` runs it under Wine, with the shims in `wine`."""

import sys

collect_ignore_glob = [] if sys.platform == "win32" else ["*"]
