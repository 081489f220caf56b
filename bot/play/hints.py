"""Where advice is allowed, and what it costs."""

from bot.engine import Match, Refusal, Variant
from bot.engine.turn import current_stage

from .club import Actor, Club
from .places import tables_here
from .table import Table


async def own_game(club: Club, actor: Actor, variant: Variant | None) -> Table:
    """The actor's game against the computer here, at a decision of theirs."""
    live = [table for table in await tables_here(club, actor.id, actor.chat) if table.is_live]
    # The first is the match that the player is looking at, so a hint must not quietly mark another.
    table = next((table for table in live if variant in (None, table.match.variant)), None)
    if table is None:
        raise Refusal("You have no game against the computer here. Start one with /play, or give a position.")
    if not table.row.level:
        raise _not_against_people()
    if table.awaits_computer:
        raise Refusal("It is not your turn.")
    return table


async def games_at(club: Club, actor: Actor, asked: Match) -> list[Table]:
    """The actor's games against the computer that stand at this position. Refuses if one against a person does."""
    position = asked.game.position
    found = [
        table
        for table in await club.open_tables(actor.id)
        if table.is_live and {position, position.flipped()} & {table.match.game.position, current_stage(table.match)[0]}
    ]
    if any(not table.row.level for table in found):
        raise _not_against_people()
    return found


async def mark_hinted(club: Club, match_id: int) -> None:
    await club.change(match_id, None, lambda table: table.changed(hinted=True) if table.is_live else table)


def _not_against_people() -> Refusal:
    return Refusal("There are no hints in a live match against a person. Use /review when it is over.")
