"""What sets the three levels apart. `python -m benchmarks.duels` measures the result."""

from bot.computer.judge import Level
from bot.engine import LONG_NARDY, NARD, NARDSHIR

# Hard looks at the opponent's rolls after this many plays, among those within this much equity of the best.
SEARCH_WIDTH = 8
SEARCH_WINDOW = 0.08

# The weaker levels do not look ahead, and misjudge each play by a normal error. Its standard deviation is this share
# of that of the game's result, so they go wrong where the game is open and not where it is decided.
NOISE = {
    LONG_NARDY: {Level.MEDIUM: 0.06, Level.EASY: 0.14},
    NARD: {Level.MEDIUM: 0.08, Level.EASY: 0.16},
    NARDSHIR: {Level.MEDIUM: 0.08, Level.EASY: 0.16},
}
