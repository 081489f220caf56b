"""Answers the analysis board's requests. Each brings its whole position, so the server keeps nothing between them."""

from contextlib import aclosing, suppress
from typing import Literal

from aiohttp import web
from pydantic import BaseModel, Field
from pydantic_core import to_json

from bot.adapters.listener import while_connected
from bot.computer import Computer
from bot.core.people import LOCAL, Profile, platform_of
from bot.core.store import StorageError, Store
from bot.core.tasks import QueueFull, in_thread
from bot.engine import Match, Refusal
from bot.features.analysis.actions import rollouts
from bot.features.analysis.model import has_choice, read_board_name
from bot.features.analysis.screens.actions import ASK, PLAY_ON
from bot.features.coach.actions import guard, hints
from bot.features.coach.actions.guard import InLiveMatch, WouldUnrate
from bot.features.coach.commands.hint import unused_words
from bot.features.coach.model.positions import position_code, require_open
from bot.features.coach.screens.advice import unrating_text
from bot.features.match.model.terms import usual_games
from bot.features.match.screens.web_parts import Json, words
from bot.formats import write_position
from bot.i18n.language import Language
from bot.messaging.appearance import appearance_of
from bot.messaging.context import unused_text

from . import views
from .setups import Setup, first_position, read_paste

# The second asks nginx not to hold the parts back.
_IN_PARTS = {"Content-Type": "text/event-stream", "X-Accel-Buffering": "no", "Cache-Control": "no-store"}


class AnalysisRequest(BaseModel):
    """What the board asks about its position."""

    do: Literal["judge", "paste", "roll-out"]
    setup: Setup
    text: str = Field("", max_length=2000)
    consent: int = 0


class Analyses:
    """Opens the analysis board, and judges and rolls out its positions."""

    def __init__(self, store: Store, computer: Computer, home_player: str | None) -> None:
        """`home_player` presses the board's buttons for everyone, on a page where one player has the home."""
        self._store = store
        self._computer = computer
        self._home_player = home_player

    def page(self, profile: Profile, name: str) -> Json:
        appearance = appearance_of(profile)
        match = read_board_name(name) or first_position(usual_games(appearance.t.code)[0])
        return views.page_view(name, match, appearance, has_groups=platform_of(profile.id) != LOCAL)

    async def respond(self, request: web.Request, profile: Profile) -> web.StreamResponse:
        """Answer what the board asks about its position. The work ends if the page hangs up."""
        wanted, t = AnalysisRequest.model_validate_json(await request.read()), appearance_of(profile).t
        answer: Json = {}
        try:
            if wanted.do == "paste":
                answer = _pasted(wanted, t)
            elif wanted.do == "roll-out":
                return await self._roll_out(request, profile.id, wanted.setup.match(), wanted.consent, t)
            else:
                answer["id"] = write_position(match := wanted.setup.match())
                answer |= await self._judge(request, profile.id, match, wanted.consent, t)
        except Refusal as refusal:
            answer |= _refusal_view(refusal, t)
        return web.Response(body=to_json(answer), content_type="application/json")

    async def _judge(self, request: web.Request, player: str, match: Match, consent: int, t: Language) -> Json:
        async with while_connected(request):
            found = await hints.judge(self._store, self._computer, player, match, consent)
        presser, code = self._home_player or player, position_code(match)
        asking = ASK(presser, code) if await in_thread(has_choice, match) else None
        return {
            "verdict": await in_thread(views.hint_view, match, found, t),
            "tokens": {"playOn": PLAY_ON(presser, code, 0, 0), "askGroup": asking},
        }

    async def _roll_out(
        self, request: web.Request, player: str, match: Match, consent: int, t: Language
    ) -> web.StreamResponse:
        """Send a rollout's figures as server-sent events, for as long as the page listens."""
        require_open(match)
        await guard.permit(self._store, player, match, consent)
        response = web.StreamResponse(headers=_IN_PARTS)

        async def send(part: Json) -> None:
            await response.write(b"data:%s\n\n" % to_json(part))

        # The page reports an answer that is cut short.
        with suppress(ConnectionError, StorageError):
            await response.prepare(request)
            steps = rollouts.follow(self._store, self._computer, player, match)
            try:
                async with while_connected(request), aclosing(steps):
                    async for rollout in steps:
                        await send(await in_thread(views.rollout_view, match, rollout, t))
            except Refusal as refusal:
                await send(_refusal_view(refusal, t))
        return response


def _pasted(wanted: AnalysisRequest, t: Language) -> Json:
    setup, unused = Setup.of(read_paste(wanted.text, wanted.setup.rules)), unused_words(wanted.text.strip())
    return {"setup": setup, "note": words(unused_text(unused, t)) if unused else []}


def _refusal_view(refusal: Refusal, t: Language) -> Json:
    if isinstance(refusal, WouldUnrate):
        question = {"text": words(unrating_text(refusal.games, t)), "label": t("Show the hint")}
        return {"question": question | {"consent": refusal.consent}}
    return {
        "refusal": words(t.refusal(refusal.in_private() if isinstance(refusal, InLiveMatch) else refusal)),
        "point": refusal.values.get("point"),
        "isPassing": isinstance(refusal, QueueFull),
    }
