"""A bot that plays a well frame by frame, with no server and no time spent on thinking."""

from twinwell_engine import Event, Well
from twinwell_protocol.track import Track

from .pilot import Pilot
from .view import Brain


class VirtualPlayer:
    def __init__(self, well: Well, brain: Brain, pieces_per_second: float) -> None:
        self.well, self.track = well, Track(well)
        self.stats = self.track.stats
        self._brain = brain
        self._pilot = Pilot(pieces_per_second)

    def play_frame(self) -> list[Event]:
        well = self.well
        events = self.track.write(well.frame + 1)
        if view := self._pilot.question(well):
            self._pilot.answer(well, view, self._brain(view))
        for action in self._pilot.actions(well):
            events += self.track.write(well.frame, action)
        return events
