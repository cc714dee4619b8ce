"""Settings files that players exported from TETR.IO."""

import json

from twinwell_client.profile.importing import imported
from twinwell_client.profile.keys import is_plain
from twinwell_client.profile.settings import Settings, frames


def test_each_gives_its_handling_and_all_of_its_keys(vectors_folder):
    paths = sorted(vectors_folder.glob("ttc/*.ttc"))
    assert paths
    for path in paths:
        theirs = json.loads(path.read_bytes())["handling"]
        ours, report = imported(path.name, path.read_bytes(), Settings())
        times = [frames(each, 3) for each in (ours.das_ms, ours.arr_ms, ours.das_cut_ms)]
        assert times == [theirs["das"], theirs["arr"], theirs["dcd"]]
        assert (ours.soft_drop_factor or 41) == theirs["sdf"]
        assert (ours.direction_resets_das, ours.drop_guard) == (
            theirs["cancel"],
            theirs["safelock"],
        )
        assert all(any(map(is_plain, keys)) for keys in ours.keys.values())
        assert "Keys left out" not in dict(report)
