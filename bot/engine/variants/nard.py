"""Nard, the modern Near Eastern game: pinning, shared points, and the whole roll or nothing."""

from ..errors import N_
from ..plays import can_move
from ..position import CHECKERS, HEAD, Position, mirrored
from ..variant import Contact, DiceUse, LevelSettings, RulesPage, Scoring, SpecialEnd, Variant

_DEADLOCK = SpecialEnd(N_("The game is drawn: neither side can ever finish. It pays no points."))


def deadlock_rule(variant: Variant, position: Position) -> SpecialEnd | None:
    """A draw when both sides have a captive on their own 24, or when neither could play any roll."""
    if HEAD in position.mover_pins and HEAD in position.opponent_pins:
        return _DEADLOCK
    return None if can_move(variant, position) or can_move(variant, position.flipped()) else _DEADLOCK


NARD = Variant(
    name="nard",
    title=N_("Nard"),
    summary=N_("checkers are pinned, not hit."),
    start=mirrored({HEAD: CHECKERS}),
    closed_by=range(2, 3),
    contact=Contact.PIN,
    dice_use=DiceUse.ALL_OR_NOTHING,
    match_scoring=Scoring(by_quadrant=True),
    lengths=range(2, 102),
    usual_lengths=(31, 51, 101),
    special_end=deadlock_rule,
    levels=LevelSettings(filters=((8, 0.08),), noise=(0.08, 0.16)),
    pages=(
        RulesPage(
            N_("Moving"),
            N_(
                "All 15 checkers start on 24, and the sides travel in opposite directions toward their homes, points "
                "1 to 6. Each die moves one checker, and a double is played four times. You must play the whole roll. "
                "If you cannot, you play none of it and the turn is lost."
            ),
            dice=(6, 5),
            play="24/19 24/18",
        ),
        RulesPage(
            N_("Exactly two close a point"),
            N_(
                "A point is closed to you only when it holds exactly two enemy checkers. With three or more it is "
                "open, and both colours share it. Here 18 is closed to White, but 19 is open, and 12 is shared."
            ),
            "24:12 12:3 / 24:7 13:3 7:2 6:3",
            (6, 5),
        ),
        RulesPage(
            N_("Pinning"),
            N_(
                "Land on a lone enemy checker and you pin it. The captive, drawn by the rail, cannot move, and its "
                "point is closed to its own side until the last captor leaves. If both sides have a captive on their "
                "own 24, or neither can play any roll, the game is drawn. Here White has a captive on 18 and holds "
                "one on 9."
            ),
            "24:10 18:pinned 13:2 9:2 / 24:10 16:pinned 12:3 7:1",
        ),
        RulesPage(
            N_("Bearing off and winning"),
            N_(
                "Bear off once all your checkers are home; a captive outside home prevents it. A single game pays 1 "
                "point. In a series, the winner scores for every enemy checker left: 1 in the loser's home, 2 on "
                "their 7 to 12, 3 on 13 to 18 and 4 on 19 to 24. There is no cube."
            ),
            "3:1 2:1 / 20:1 15:2 9:2 5:5 3:5",
            (4, 2),
            "3/off 2/off",
        ),
    ),
)
