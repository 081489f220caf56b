"""/resign, answering a resignation, claiming a match, and an admin's cancelling."""

from bot.engine import SINGLE_GAME, Ending, Refusal, Result
from bot.play import endings, places

from .. import tokens
from ..ask import Ask
from ..ports import Command
from ..screen import Button, Screen, Tone
from ..screens.caption import win_text
from ..screens.phrases import in_rows, seat_names, user_text


async def resign_menu(ask: Ask, command: Command) -> None:
    t, me = ask.t, ask.actor.id
    table = await places.live_table(ask.club, ask.actor)
    match, seat = table.match, table.seat_of(me)
    values, cube = match.resignations(seat), match.game.cube.value
    buttons = []
    for value in values:
        stake = win_text(match, Result(None, value, value * cube, Ending.RESIGNED), t)
        label = t("Resign: {stake}", stake=stake) if value == values[-1] else t("Offer to resign: {stake}", stake=stake)
        buttons.append(Button(label, tokens.RESIGN(me, table.id, match.number, cube, value)))
    concede = t("Concede") if match.length == SINGLE_GAME else t("Concede the match")
    last_row = (Button(concede, tokens.CONCEDE(me, table.id), Tone.GRAVE), cancel_button(ask))
    opponent = user_text(seat_names(table, t)[1 - seat])
    text = t.text(
        "Give up against {name}? The largest value counts at once; a smaller one needs consent.", name=opponent
    )
    await ask.post(Screen(text, (*in_rows(buttons, 1), last_row), private=True))


async def resign(ask: Ask, match_id: int, game: int, stake: int, value: int) -> None:
    table = await endings.resign(ask.club, ask.actor, match_id, game, stake, value)
    offered = table.match.game.offer is not None
    await ask.update(Screen(ask.t.text("You offered to resign.") if offered else ask.t.text("You resigned.")))
    await ask.show(table)


async def concede(ask: Ask, match_id: int) -> None:
    table = await endings.concede(ask.club, ask.actor, match_id)
    await ask.update(Screen(ask.t.text("You conceded.")))
    await ask.show(table)


async def answer_offer(ask: Ask, match_id: int, turn: int, offerer: int, accept: int) -> None:
    await ask.show(await endings.answer_offer(ask.club, ask.actor, match_id, turn, offerer, accept=bool(accept)))


async def claim(ask: Ask, match_id: int, turn: int) -> None:
    await ask.show(await endings.claim(ask.club, ask.actor, match_id, turn))


async def ask_to_cancel(ask: Ask, match_id: int) -> None:
    await require_admin(ask)
    table = await ask.club.load(match_id)
    endings.require_cancellable(table, ask.actor)
    first, second = map(user_text, seat_names(table, ask.t))
    text = ask.t.text("Cancel the match of {first} and {second}? It will not be rated.", first=first, second=second)
    confirm = Button(ask.t("Cancel the match"), tokens.CANCEL(ask.actor.id, match_id), Tone.GRAVE)
    await ask.update(Screen(text, ((confirm, Button(ask.t("Keep it"), tokens.DISMISS(ask.actor.id))),)))


async def cancel(ask: Ask, match_id: int) -> None:
    await require_admin(ask)
    table = await endings.cancel_as_admin(ask.club, ask.actor, match_id)
    await ask.update(Screen(ask.t.text("The match is cancelled.")))
    await ask.show(table)


async def dismiss(ask: Ask) -> None:
    await ask.update(Screen(ask.t.text("Nothing was changed.")))


def cancel_button(ask: Ask) -> Button:
    return Button(ask.t("Cancel"), tokens.DISMISS(ask.actor.id))


async def require_admin(ask: Ask) -> None:
    if ask.chat.private or not await ask.platform.is_admin(ask.chat, ask.request.person):
        raise Refusal("Only an admin of this chat can do that.")
