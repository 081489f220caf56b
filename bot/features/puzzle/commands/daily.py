"""A group's daily puzzle. Each member answers out of the others' sight, and all learn the result together."""

from functools import partial

from bot.computer import Computer
from bot.core.store import Store
from bot.core.tasks import in_thread
from bot.engine import Played, Refusal, Variant
from bot.features.club.actions import club_of, last_terms
from bot.features.coach.screens.advice import action_text, decision_scene, played_scene
from bot.features.match.screens.board import board_picture
from bot.features.puzzle import model
from bot.features.puzzle.actions import daily, deck
from bot.features.puzzle.actions.daily import DailyRow
from bot.features.puzzle.screens import question_text, result_text
from bot.i18n.language import Language
from bot.i18n.text import Span, bold, joined, lines
from bot.messaging.appearance import Appearance
from bot.messaging.context import Context
from bot.messaging.notices import Notice
from bot.messaging.registry import ButtonType, button, link, notice
from bot.messaging.screen import Button, Keyboard, Screen, Tone
from bot.messaging.zones import moment_text

from .question import Question, require_whole

OPEN_DAILY = ButtonType("daily", "w")
TRY = ButtonType("daily-try", "wwn", owned=True)
SOLVE = ButtonType("daily-is", "ww", owned=True)

_LINK = "daily-"


async def start(ctx: Context, store: Store, computer: Computer, variant: Variant | None) -> None:
    await _require_admin(ctx)
    t, variant = ctx.t, variant or (await last_terms(store, ctx.chat)).variant
    if refusal := await computer.unavailable(variant):
        raise refusal
    if await daily.start(store, ctx.actor, variant):
        await ctx.confirm()
    else:
        await ctx.note(t.text("Today's puzzle is still open. The next will be of {game}.", game=t(variant.title)))


async def stop(ctx: Context, store: Store) -> None:
    await _require_admin(ctx)
    await daily.stop(store, ctx.actor)
    await ctx.post(Screen(ctx.t.text("Today's puzzle is the last. Its answer will come when it closes.")))


async def _require_admin(ctx: Context) -> None:
    if ctx.chat.private:
        raise Refusal("A daily puzzle is for a group. Here, send /puzzle whenever you like.")
    await ctx.require_admin()


@notice(daily.DAILY)
async def announcement(notice: Notice, appearance: Appearance, *, store: Store) -> Screen | None:
    t, today = appearance.t, await daily.get(store, notice.subject)
    if today is None or (today.solution is not None and not notice.message):
        return None
    match = daily.match_of(today)
    footing = t.text("Nobody sees your answer until it closes: {time}.", time=await _closing(store, today, t))
    rows: Keyboard = ((Button(t("Answer"), OPEN_DAILY(today.code), Tone.MAIN),),)
    if today.solution is not None:
        footing, rows = t.text("That daily puzzle has closed. Send /puzzle for one of your own."), ()
    text = lines(bold(t("🧩 The daily puzzle")), question_text(match, t), "", footing)
    return Screen(text, rows, await board_picture(decision_scene(match, appearance, None), match.variant, t))


@notice(daily.DAILY_RESULT)
async def result(notice: Notice, appearance: Appearance, *, store: Store) -> Screen | None:
    found = await daily.result(store, notice.subject)
    if found is None:
        return None
    match = daily.match_of(found.daily)
    picture = await board_picture(decision_scene(match, appearance, found.best), match.variant, appearance.t)
    return Screen(await in_thread(result_text, found, appearance.t), picture=picture)


@link(_LINK)
@button(OPEN_DAILY)
async def open_daily(ctx: Context, code: str, *, store: Store) -> None:
    today, platform = await daily.open_daily(store.db.reader, code), ctx.platform
    address = platform.start_link(f"{_LINK}{code}")
    if address and not (ctx.chat.private or platform.shows_privately):
        await ctx.confirm(link=address)
    else:
        await deck.mark_shown(store, ctx.actor, None)
        await ctx.post(await _question(ctx, today).screen(ctx, store))


@button(TRY)
async def try_steps(ctx: Context, code: str, steps: str, picked: int, *, store: Store) -> None:
    question = _question(ctx, await daily.open_daily(store.db.reader, code))
    if question.ends_at(ctx, steps):
        await solve(ctx, code, steps, store=store)
    else:
        await deck.mark_shown(store, ctx.actor, None)
        await ctx.update(await question.screen(ctx, store, steps, picked))


@button(SOLVE)
async def solve(ctx: Context, code: str, word: str, *, store: Store) -> None:
    t, today = ctx.t, await daily.open_daily(store.db.reader, code)
    require_whole(match := daily.match_of(today), word)
    await daily.answer(store, ctx.actor, code, word)
    await deck.mark_shown(store, ctx.actor, None)
    made = Played(match.game.mover, model.with_steps(match, word).game.steps)
    text = lines(
        bold(t("Your answer: {action}", action=action_text(made, t))),
        t.text("The result will be posted in the group when it closes: {time}.", time=await _closing(store, today, t)),
    )
    change = Button(t("Change my answer"), TRY(ctx.actor.id, code, "", 0))
    picture = await board_picture(played_scene(match, await ctx.appearance(store), made), match.variant, t)
    await ctx.update(Screen(text, ((change,),), picture, private=True))


def _question(ctx: Context, today: DailyRow) -> Question:
    named, heading = (ctx.actor.id, today.code), joined(bold(ctx.t("🧩 The daily puzzle")))
    return Question(daily.match_of(today), heading, partial(TRY, *named), partial(SOLVE, *named))


async def _closing(store: Store, today: DailyRow, t: Language) -> Span:
    return moment_text(today.closes_at, (await club_of(store, today.community)).time_zone, t)
