"""All that follows from a change to a match, in the order in which it hears."""

from .club import results, rooms
from .matches import deadlines, presence, views
from .ratings import entering
from .store import Follower
from .tournaments import following

FOLLOWERS: tuple[Follower, ...] = (
    deadlines.follow,
    entering.follow,
    rooms.follow,
    results.follow,
    following.follow,
    presence.follow,
    views.follow,
)
