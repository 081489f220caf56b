"""A group's daily puzzle. Each member answers out of the others' sight, and all learn the result together."""

from functools import partial

from bot.computer import Computer
from bot.engine import Played, Refusal, Variant
from bot.i18n.language import Language
from bot.i18n.text import Span, bold, joined, lines
from bot.play.club.settings import club_of
from bot.play.lobby.terms import last_terms
from bot.play.notices import Notice
from bot.play.puzzles import answers, daily, deck
from bot.play.puzzles.daily import DailyRow
from bot.play.store import Store
from bot.presentation.advice import decision_scene, played_scene
from bot.presentation.board import board_picture
from bot.presentation.puzzles import question_text, result_text
from bot.presentation.review import action_text
from bot.presentation.scenes import Look
from bot.presentation.screen import Button, Keyboard, Screen, Tone
from bot.presentation.tournaments.phrases import moment_text
from bot.runtime.threads import in_thread

from ..exchange import Exchange
from ..registry import button, link, notice
from ..solving import Question, require_whole
from ..tokens import Verb

OPEN_DAILY = Verb("daily", "w")
TRY = Verb("daily-try", "wwn", owned=True)
SOLVE = Verb("daily-is", "ww", owned=True)

_LINK = "daily-"


async def start(exchange: Exchange, store: Store, computer: Computer, variant: Variant | None) -> None:
    await _require_admin(exchange)
    t, variant = exchange.t, variant or (await last_terms(store, exchange.chat)).variant
    if refusal := await computer.unavailable(variant):
        raise refusal
    if await daily.start(store, exchange.actor, variant):
        await exchange.confirm()
    else:
        await exchange.note(t.text("Today's puzzle is still open. The next will be of {game}.", game=t(variant.title)))


async def stop(exchange: Exchange, store: Store) -> None:
    await _require_admin(exchange)
    await daily.stop(store, exchange.actor)
    await exchange.post(Screen(exchange.t.text("Today's puzzle is the last. Its answer will come when it closes.")))


async def _require_admin(exchange: Exchange) -> None:
    if exchange.chat.private:
        raise Refusal("A daily puzzle is for a group. Here, send /puzzle whenever you like.")
    await exchange.require_admin()


@notice(daily.DAILY)
async def announcement(notice: Notice, look: Look, *, store: Store) -> Screen | None:
    t, today = look.t, await daily.get(store, notice.subject)
    if today is None or (today.solution is not None and not notice.message):
        return None
    match = daily.match_of(today)
    footing = t.text("Nobody sees your answer until it closes: {time}.", time=await _closing(store, today, t))
    rows: Keyboard = ((Button(t("Answer"), OPEN_DAILY(today.code), Tone.MAIN),),)
    if today.solution is not None:
        footing, rows = t.text("That daily puzzle has closed. Send /puzzle for one of your own."), ()
    text = lines(bold(t("🧩 The daily puzzle")), question_text(match, t), "", footing)
    return Screen(text, rows, await board_picture(decision_scene(match, look, None), match.variant, t))


@notice(daily.DAILY_RESULT)
async def result(notice: Notice, look: Look, *, store: Store) -> Screen | None:
    found = await daily.result(store, notice.subject)
    if found is None:
        return None
    match = daily.match_of(found.daily)
    picture = await board_picture(decision_scene(match, look, found.best), match.variant, look.t)
    return Screen(await in_thread(result_text, found, look.t), picture=picture)


@link(_LINK)
@button(OPEN_DAILY)
async def open_daily(exchange: Exchange, code: str, *, store: Store) -> None:
    today, platform = await daily.open_daily(store.db.reader, code), exchange.platform
    address = platform.start_link(f"{_LINK}{code}")
    if address and not (exchange.chat.private or platform.shows_privately):
        await exchange.confirm(link=address)
    else:
        await deck.mark_shown(store, exchange.actor, None)
        await exchange.post(await _question(exchange, today).screen(exchange, store))


@button(TRY)
async def try_steps(exchange: Exchange, code: str, steps: str, picked: int, *, store: Store) -> None:
    question = _question(exchange, await daily.open_daily(store.db.reader, code))
    if question.ends_at(exchange, steps):
        await solve(exchange, code, steps, store=store)
    else:
        await deck.mark_shown(store, exchange.actor, None)
        await exchange.update(await question.screen(exchange, store, steps, picked))


@button(SOLVE)
async def solve(exchange: Exchange, code: str, word: str, *, store: Store) -> None:
    t, today = exchange.t, await daily.open_daily(store.db.reader, code)
    require_whole(match := daily.match_of(today), word)
    await daily.answer(store, exchange.actor, code, word)
    await deck.mark_shown(store, exchange.actor, None)
    made = Played(match.game.mover, answers.with_steps(match, word).game.steps)
    text = lines(
        bold(t("Your answer: {action}", action=action_text(made, t))),
        t.text("The result will be posted in the group when it closes: {time}.", time=await _closing(store, today, t)),
    )
    change = Button(t("Change my answer"), TRY(exchange.actor.id, code, "", 0))
    picture = await board_picture(played_scene(match, await exchange.look(store), made), match.variant, t)
    await exchange.update(Screen(text, ((change,),), picture, private=True))


def _question(exchange: Exchange, today: DailyRow) -> Question:
    named, heading = (exchange.actor.id, today.code), joined(bold(exchange.t("🧩 The daily puzzle")))
    return Question(daily.match_of(today), heading, partial(TRY, *named), partial(SOLVE, *named))


async def _closing(store: Store, today: DailyRow, t: Language) -> Span:
    return moment_text(today.closes_at, (await club_of(store, today.community)).time_zone, t)
