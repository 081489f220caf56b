"""What a match that has ended means for its pairing."""

from bot.engine import Ending
from bot.engine.position import pips

from ..matches.stored import Remark, Status, StoredMatch
from .progress import Verdict
from .tournament import CutShort


def verdict_of(stored: StoredMatch) -> Verdict:
    """A draw, and a match that was cancelled for any other reason, is played again."""
    match = stored.match
    first, second = match.score
    if stored.status is Status.FINISHED and match.winner is not None:
        ending = match.game.result.ending if match.game.result else None
        if ending is Ending.TIMED_OUT and 1 - match.winner in stored.absent:
            return Verdict(match.winner, absent=(1 - match.winner,))
        # A match's winner gets its length: no more after a gammon, and no less when it is conceded.
        won = match.length or match.score[match.winner]
        verdict = Verdict(match.winner, (first, won) if match.winner else (won, second))
        if ending in (Ending.CONCEDED, Ending.TIMED_OUT):
            stood = match.shown_score if match.length else None
            return verdict._replace(cut_short=CutShort(ending is Ending.TIMED_OUT, stood))
        return verdict
    match stored.remark:
        case Remark.NO_SHOW:
            return Verdict(1 - stored.absent[0] if len(stored.absent) == 1 else None, absent=stored.absent)
        case Remark.OUT_OF_REACH:
            return Verdict(absent=(0, 1))
        case Remark.OVERTIME:
            return Verdict(leader(stored), (first, second))
    return Verdict()


def leader(stored: StoredMatch) -> int:
    """The seat that is ahead in the score, or else in the race, or else on roll."""
    match, game = stored.match, stored.match.game
    return max((0, 1), key=lambda seat: (match.score[seat], -pips(game.seen_by(seat).mover), seat == game.mover))
