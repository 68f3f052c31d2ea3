"""Signals by which the higher apps hear of games. Each is sent inside the transaction of a move, with no sender.

Neither is sent for a practice room. A receiver holds up other rooms' moves, so it must do little.
"""

from django.dispatch import Signal

room_opened = Signal()  # with `room`, its row
game_finished = Signal()  # with `game`, its key, once for each table
