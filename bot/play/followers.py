"""All that follows from a change to a match, in the order in which it hears."""

from .matches import deadlines, presence, views
from .ratings import entering
from .store import Follower

FOLLOWERS: tuple[Follower, ...] = (deadlines.follow, entering.follow, presence.follow, views.follow)
