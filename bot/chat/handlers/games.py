"""/board and /games, and moving a match to private chats."""

from contextlib import suppress

from bot.engine import Refusal
from bot.play import places
from bot.play.club import readable
from bot.play.table import Table
from bot.play.terms import Terms
from bot.play.turns import seat_at
from storage import matches, players

from .. import tokens
from ..ask import Ask, PrivateChatClosed
from ..language import language
from ..ports import Command
from ..screen import Button, Screen, Text, Tone
from ..screens.phrases import bold, in_rows, joined, lines, seat_names, terms_text, user_text

MOVE_LINK = "match-"
"""Begins the payload of a link that opens a group's match in a private chat."""
_LISTED = 10


async def board(ask: Ask, command: Command) -> None:
    tables = await places.tables_here(ask.club, ask.actor.id, ask.chat)
    if not tables:
        raise Refusal("You have no match in progress here. Start one with /play.")
    await switch(ask, tables[0].id)


async def switch(ask: Ask, match_id: int) -> None:
    await ask.show(await places.show_here(ask.club, ask.actor, match_id))


async def games(ask: Ask, command: Command) -> None:
    t, me = ask.t, ask.actor.id
    tables = sorted(await places.tables_here(ask.club, me, ask.chat), key=lambda table: not _awaits(table, me))
    listed: list[Text] = [
        joined(f"{number}.", _my_line(ask, table)) for number, table in enumerate(tables[:_LISTED], 1)
    ]
    if len(tables) > _LISTED:
        listed.append(t.text("…and {count} more.", count=len(tables) - _LISTED))
    buttons = [
        Button(
            t("Board {number}", number=number),
            tokens.SWITCH(me, table.id),
            Tone.MAIN if _awaits(table, me) else Tone.PLAIN,
        )
        for number, table in enumerate(tables[:_LISTED], 1)
    ]
    text = (
        lines(bold(t("Your matches")), *listed) if tables else t.text("You have no unfinished matches here. Try /play.")
    )

    if others := await _cancellable(ask):
        text = lines(text, "", bold(t("As an admin, you can cancel these")))
        for number, table in enumerate(others, len(tables) + 1):
            text = lines(text, joined(f"{number}.", joined(*map(user_text, seat_names(table, t)), by=" – ")))
            buttons.append(Button(t("Cancel {number}", number=number), tokens.CANCEL_ASK(me, table.id), Tone.GRAVE))
    await ask.post(Screen(text, in_rows(buttons, 3), private=True))


async def go_private(ask: Ask, match_id: int) -> None:
    """Give each player who can be reached a board of their own. Whoever cannot gets a link that does the same."""
    table = await ask.club.load(match_id)
    mine = seat_at(table, ask.actor)
    try:
        private = {mine: await ask.private_chat()}
    except PrivateChatClosed:
        link = ask.platform.start_link(f"{MOVE_LINK}{match_id}")
        return await ask.confirm(ask.t.text("Open our private chat and press Start."), link)
    said = ask.t.text("Your board is in our private chat. Your opponent can follow with the same button.")
    if not ask.chat.private:
        # The rest can take a moment, and a tap must be answered at once.
        await ask.confirm(said)
    if opponent := await players.get(ask.club.db.reader, table.players[1 - mine] or ""):
        greeting = language(opponent.language, opponent.client_language).text("Your board will appear in this chat.")
        if not await places.has_private_view(ask.club, table, 1 - mine):
            with suppress(PrivateChatClosed):
                private[1 - mine] = await ask.private_chat(opponent.id, greeting)
    return await ask.show(await places.move_to_private(ask.club, ask.actor, match_id, private))


def _awaits(table: Table, player: str) -> bool:
    return table.is_live and table.players[table.match.game.to_act] == player


def _my_line(ask: Ask, table: Table) -> Text:
    t, terms = ask.t, terms_text(Terms.of(table), ask.t)
    if table.is_waiting:
        return joined(terms, t("waiting for an opponent"), by=" · ")
    seat = table.seat_of(ask.actor.id)
    score = f"{table.match.score[seat]} : {table.match.score[1 - seat]}"
    turn = bold(t("your turn")) if _awaits(table, ask.actor.id) else None
    return joined(user_text(seat_names(table, t)[1 - seat]), terms, score, turn, by=" · ")


async def _cancellable(ask: Ask) -> list[Table]:
    if ask.chat.private:
        return []
    rows = await matches.open_in(ask.club.db.reader, ask.chat.key, ask.chat.topic, _LISTED)
    others = [table for table in readable(rows) if table.is_live and ask.actor.id not in table.players]
    return others if others and await ask.platform.is_admin(ask.chat, ask.request.person) else []
