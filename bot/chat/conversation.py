"""The one way in for every platform, and the one boundary at which errors become replies."""

import logging
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import cast

from cachetools import LRUCache

from bot.delivery import rooms
from bot.delivery.courier import Answer, Courier
from bot.delivery.notices import Notices
from bot.delivery.outbox import Outbox
from bot.delivery.ports import Platforms, quietly
from bot.delivery.views import Views
from bot.engine import Refusal
from bot.engine.errors import excerpt
from bot.play import chats, health, profiles
from bot.play.matches import deadlines, places
from bot.play.matches.views import room_work, view_work
from bot.play.notices import Notice, notice_work
from bot.play.people import Actor, Profile, tidy_name
from bot.play.store import Repeated, StorageError, Store
from bot.presentation.scenes import Look
from bot.presentation.screen import Screen
from bot.runtime import metrics

from . import registry, tokens
from .exchange import Exchange
from .features import board, settings, turns
from .flood import FloodGuard
from .options import note_unused, sort_out_words
from .ports import Chat, Command, DeliveryFailed, Person, Platform, Press, Reply, Request
from .registry import supplied

log = logging.getLogger(__name__)

_MOST_REMEMBERED = 10_000


class Conversation:
    """Meets `ports.Listener`. `services` are what features may ask for by type, besides the store and the platforms."""

    def __init__(
        self, store: Store, platforms: Platforms, outbox: Outbox, courier: Courier, services: Mapping[type, object]
    ) -> None:
        self.flood = FloodGuard(store)
        self._store = store
        self._platforms = platforms
        self._outbox = outbox
        self._courier = courier
        self._offered_languages: LRUCache[str, None] = LRUCache(_MOST_REMEMBERED)
        offered = {Store: store, Platforms: platforms, FloodGuard: self.flood, **services}
        self._commands = {name: supplied(handler, offered) for name, handler in registry.COMMAND_HANDLERS.items()}
        self._buttons = {verb: supplied(handler, offered) for verb, handler in registry.BUTTON_HANDLERS.items()}
        self._links = {prefix: supplied(handler, offered) for prefix, handler in registry.LINK_HANDLERS.items()}
        self._notices = {kind: supplied(draw, offered) for kind, draw in registry.NOTICE_SCREENS.items()}
        self._views = Views(store, platforms, supplied(board.match_screen, offered))

    def connect(self, platform: Platform) -> None:
        self._platforms[platform.name] = platform
        self._courier.carry(view_work(platform.name), self._views)
        self._courier.carry(notice_work(platform.name), Notices(self._store, self._platforms, self._notice_screen))
        self._store.work.serve(room_work(platform.name), partial(rooms.open_rooms, self._store, self._platforms))

    async def handle(self, request: Request, reply: Reply) -> None:
        with metrics.REQUESTS.labels(request.chat.platform, "tap" if isinstance(request, Press) else "command").time():
            await self._handle(request, reply)

    async def _handle(self, request: Request, reply: Reply) -> None:
        person, chat = request.person, request.chat
        stranger = Actor(
            Profile(person.id, tidy_name(person.name), client_language=person.language), chat, request.event
        )
        exchange = Exchange(request, reply, stranger, self._platforms[chat.platform], self._outbox)
        if not await self.flood.admit(person.id):
            if reply.notes_are_free:
                await quietly(reply.note(exchange.t.text("That is too fast. Wait a moment, then try again.")))
            return
        # Posting new boards by command is as much a user's use of a group's allowance as any other answer.
        answer = Answer(chat, reply, None if isinstance(request, Press) or request.name == "move" else person.id)
        async with self._courier.answering(request.event, answer):
            await self._serve_safely(exchange)
        if answer.refused and not chat.private:
            await exchange.note(exchange.cannot_post())
        elif isinstance(request, Command) and not person.anonymous:
            # After the answer, which it must never delay. If it fails here, the next command tries again.
            with suppress(StorageError, DeliveryFailed):
                await settings.offer_languages(exchange, self._store, self._offered_languages)

    async def _serve_safely(self, exchange: Exchange) -> None:
        try:
            await self._serve(exchange)
        except Repeated:
            log.debug("event %s was delivered again", exchange.request.event)
        except DeliveryFailed as failure:
            log.info("an answer was dropped: %s", failure)
        except StorageError as error:
            log.error("the database refused a request: %s", error)
            metrics.FAILURES.labels("database").inc()
            await exchange.note(exchange.t.refusal(health.refusal_for(error)))
        except Exception:
            log.exception("a request failed")
            metrics.FAILURES.labels("fault").inc()
            await exchange.note(
                exchange.t.text("Something went wrong on my side. Your matches are safe; please try again.")
            )

    async def _serve(self, exchange: Exchange) -> None:
        request, pressed_match = exchange.request, None
        exchange.actor = replace(exchange.actor, profile=await profiles.profile_of(self._store, request.person))
        try:
            spec = registry.SPECS.get(request.name) if isinstance(request, Command) else None
            if request.person.anonymous and not (spec and spec.anonymous):
                raise Refusal("You are writing anonymously, so I cannot tell who you are. Write under your own name.")
            if isinstance(request, Command):
                return await self._obey(exchange, request)
            verb, fields = tokens.parse(request.token, request.person.id)
            pressed_match = int(fields[0]) if verb.on_board else None
            await self._buttons[verb](exchange, *fields)
        except Refusal as refusal:
            await exchange.note(exchange.t.refusal(refusal))
            if pressed_match is not None:
                await places.look_again(self._store, exchange.actor, pressed_match)
        return None

    async def _obey(self, exchange: Exchange, command: Command) -> None:
        payload = command.text.strip() if command.name == "start" and not command.person.anonymous else ""
        if prefixes := [prefix for prefix in self._links if payload.startswith(prefix)] if payload else None:
            prefix = max(prefixes, key=len)
            await self._links[prefix](exchange, payload.removeprefix(prefix))
        elif command.name in self._commands:
            command, unused = sort_out_words(command, registry.SPECS[command.name])
            await self._commands[command.name](exchange, command)
            await note_unused(exchange, unused)
        else:
            raise Refusal("I have no command “{name}”. See /help.", name=excerpt(command.name))

    async def _notice_screen(self, notice: Notice, look: Look) -> Screen | None:
        return cast(Screen | None, await self._notices[notice.kind](notice, look))

    async def suggest_plays(self, person: Person, chat: Chat, typed: str) -> list[str]:
        with suppress(StorageError):
            return await turns.suggestions(self._store, person.id, chat, typed)
        return []

    async def chat_moved(self, chat: Chat, new_id: str) -> None:
        await chats.move_chat(self._store, chat, new_id, self._platforms[chat.platform].address_of)

    async def chat_closed(self, chat: Chat) -> None:
        await chats.close_chat(self._store, chat)

    async def outage(self, platform: str, *, down: bool) -> None:
        metrics.PLATFORM_UP.labels(platform).set(not down)
        await deadlines.note_outage(self._store, platform, down=down)
