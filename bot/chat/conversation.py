"""The one way in for every platform, and the one boundary at which errors become replies."""

import asyncio
import logging
from contextlib import suppress
from dataclasses import replace

from bot.computer import Computer
from bot.engine import VARIANTS, Match, Phase, Refusal, format_play
from bot.engine.errors import excerpt
from bot.play import places, profiles
from bot.play.club import Actor, Club, Repeated
from bot.play.keeper import Keeper
from bot.play.people import tidy_name
from renderer import draw_board
from storage import StorageError
from storage.players import PlayerRow

from . import tokens
from .ask import Ask, Services
from .background import Background
from .boards import Boards, quietly
from .language import language
from .outbox import Outbox
from .ports import Chat, Command, DeliveryFailed, Person, Platform, Press, Reply, Request
from .review_desk import ReviewDesk
from .routes import BOARD_HANDLERS, BUTTON_HANDLERS, COMMAND_HANDLERS
from .scenes import Look, position_scene

log = logging.getLogger(__name__)

_SUGGESTIONS = 25
_FOR_ANYONE = {"help", "start"}
_CLOSING_SECONDS = 3


class Conversation:
    """Meets `ports.Listener`."""

    def __init__(self, club: Club, computer: Computer, keeper: Keeper) -> None:
        platforms: dict[str, Platform] = {}
        background, outbox = Background(), Outbox(platforms)
        boards = Boards(club, platforms, outbox, background)
        reviews = ReviewDesk(club, computer, platforms, outbox, background)
        self.services = Services(club, computer, keeper, platforms, background, outbox, boards, reviews)

    def connect(self, platform: Platform) -> None:
        services = self.services
        services.platforms[platform.name] = platform
        services.background.spawn(services.boards.catch_up(platform.name))
        services.reviews.wake()

    async def warm_up(self) -> None:
        """The first picture makes the board's artwork, which takes as long as fifty others. No player should wait."""
        for variant in VARIANTS.values():
            await self.services.background.quick(draw_board, position_scene(Match.new(variant), Look(language())))

    async def flush(self) -> None:
        """Give what is queued a few seconds. A board that is left behind catches up after the restart."""
        with suppress(TimeoutError):
            async with asyncio.timeout(_CLOSING_SECONDS):
                while not self.services.outbox.idle:
                    await asyncio.sleep(0.02)

    async def close(self) -> None:
        await self.services.outbox.close()
        await self.services.background.close()

    async def handle(self, request: Request, reply: Reply) -> None:
        person = request.person
        stranger = PlayerRow(person.id, tidy_name(person.name), client_language=person.language)
        ask = Ask(self.services, request, reply, Actor(stranger, request.chat, request.event))
        if not await self.services.flood.admit(person.id):
            if reply.notes_are_free:
                await quietly(reply.note(ask.t.text("That is too fast. Wait a moment, then try again.")))
            return
        try:
            await self._serve(ask)
        except Repeated:
            log.debug("event %s was delivered again", request.event)
        except DeliveryFailed as failure:
            log.info("an answer was dropped: %s", failure)
        except StorageError as error:
            log.error("the database refused a request: %s", error)
            await ask.note(ask.t.text("I could not save that, so nothing has changed. Please try again in a moment."))
        except Exception:
            log.exception("a request failed")
            await ask.note(ask.t.text("Something went wrong on my side. Your matches are safe; please try again."))

    async def _serve(self, ask: Ask) -> None:
        request, pressed_match = ask.request, None
        profile, stored = await profiles.profile_of(ask.club, request.person)
        ask.actor = replace(ask.actor, profile=profile)
        if stored and stored != profile:
            await profiles.keep_current(ask.club, stored, profile)
        try:
            if request.person.anonymous and not (isinstance(request, Command) and request.name in _FOR_ANYONE):
                raise Refusal("You are writing anonymously, so I cannot tell who you are. Write under your own name.")
            if isinstance(request, Press):
                verb, fields = tokens.parse(request.token, request.person.id)
                pressed_match = int(fields[0]) if verb in BOARD_HANDLERS else None
                await BUTTON_HANDLERS[verb](ask, *fields)
            elif request.name in COMMAND_HANDLERS:
                await COMMAND_HANDLERS[request.name](ask, request)
            else:
                raise Refusal("I have no command “{name}”. See /help.", name=excerpt(request.name))
        except Refusal as refusal:
            await ask.note(ask.t.refusal(refusal))
            if pressed_match is not None:
                # An honest tap is often refused because its board is behind.
                await ask.refresh(pressed_match)

    async def suggest_plays(self, person: Person, chat: Chat, typed: str) -> list[str]:
        with suppress(StorageError):
            for table in (await places.tables_here(self.services.club, person.id, chat))[:1]:
                game = table.match.game
                if table.is_live and game.phase is Phase.MOVE and table.players[game.mover] == person.id:
                    plays = [format_play(play.steps) for play in table.match.tree.plays]
                    words = typed.lower().replace("-", "/").split()
                    return [play for play in plays if all(word in play for word in words)][:_SUGGESTIONS]
        return []

    async def language_of(self, person: Person) -> str:
        profile, _ = await profiles.profile_of(self.services.club, person)
        return language(profile.language, profile.client_language).code

    async def chat_moved(self, chat: Chat, new_id: str) -> None:
        await places.move_chat(self.services.club, chat.key, f"{chat.platform}:{new_id}")

    async def chat_closed(self, chat: Chat) -> None:
        await self.services.boards.close_chat(chat)
