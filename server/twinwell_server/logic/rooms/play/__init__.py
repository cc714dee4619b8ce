"""What a room plays. Its `schedule` says who starts a round and when, and `room_rounds` runs them.

During a tournament, the schedule leaves that to the `tournament_organiser`.
"""
