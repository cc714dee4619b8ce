"""Small files in the shape that TETR.IO exports."""

import json

HANDLING = {"arr": 0.3, "das": 9.4, "dcd": 1, "sdf": 41, "safelock": False, "cancel": False}


def export(style="guideline", handling=HANDLING, **custom):
    parts = {"controls": {"style": style, "custom": custom}, "handling": handling, "video": {}}
    return json.dumps(parts).encode()
