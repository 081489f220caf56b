"""The one way in for every platform, and the one boundary at which errors become replies."""

import logging
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import cast

from bot.core import health, metrics, profiles, sharing
from bot.core.jobs import JOB_KINDS
from bot.core.people import Actor, Chat, Person, Profile, tidy_name
from bot.core.store import Repeated, StorageError, Store
from bot.engine import Refusal
from bot.engine.errors import excerpt

from . import chats, registry
from .appearance import Appearance
from .context import Context, note_unused, sort_out_words
from .flood import FloodGuard
from .notice_sync import Notices
from .notices import Notice, notice_work
from .outbox import Outbox
from .platform import Command, DeliveryFailed, Platform, Platforms, Press, Reply, Request, quietly
from .registry import supplied
from .screen import Screen
from .sync import Answer, MessageSync

log = logging.getLogger(__name__)


class Router:
    """Meets `ports.Listener`. `services` are what features may ask for by type, besides the store and the platforms."""

    def __init__(
        self, store: Store, platforms: Platforms, outbox: Outbox, sync: MessageSync, services: Mapping[type, object]
    ) -> None:
        self.flood = FloodGuard(store)
        self._store = store
        self._platforms = platforms
        self._outbox = outbox
        self._sync = sync
        self._services = offered = {Store: store, Platforms: platforms, FloodGuard: self.flood, **services}
        self._commands = {name: supplied(handler, offered) for name, handler in registry.COMMAND_HANDLERS.items()}
        self._buttons = {verb: supplied(handler, offered) for verb, handler in registry.BUTTON_HANDLERS.items()}
        self._links = {prefix: supplied(handler, offered) for prefix, handler in registry.LINK_HANDLERS.items()}
        self._notices = {kind: supplied(draw, offered) for kind, draw in registry.NOTICE_SCREENS.items()}
        self._messages = {kind: supplied(build, offered)() for kind, build in registry.MESSAGE_KINDS.items()}
        self._after_command = [supplied(handler, offered) for handler in registry.after_command]
        self._after_refused_tap = [supplied(handler, offered) for handler in registry.after_refused_tap]
        self._play_suggesters = [supplied(handler, offered) for handler in registry.play_suggesters]
        self._serve_jobs(None)

    def connect(self, platform: Platform) -> None:
        self._platforms[platform.name] = platform
        for kind, messages in self._messages.items():
            self._sync.carry(f"{kind}:{platform.name}", messages)
        self._sync.carry(notice_work(platform.name), Notices(self._store, self._platforms, self._notice_screen))
        self._serve_jobs(platform.name)

    def _serve_jobs(self, platform: str | None) -> None:
        """Begin to do the jobs that need this platform, or with None those that need none."""
        for kind in JOB_KINDS:
            if kind.per_platform == bool(platform):
                name = f"{kind.name}:{platform}" if platform else kind.name
                self._store.work.serve(name, supplied(kind.handler, self._services), at_once=kind.at_once)

    async def handle(self, request: Request, reply: Reply) -> None:
        with metrics.REQUESTS.labels(request.chat.platform, "tap" if isinstance(request, Press) else "command").time():
            await self._handle(request, reply)

    async def _handle(self, request: Request, reply: Reply) -> None:
        person, chat = request.person, request.chat
        stranger = Actor(
            Profile(person.id, tidy_name(person.name), client_language=person.language), chat, request.event
        )
        ctx = Context(request, reply, stranger, self._platforms[chat.platform], self._outbox)
        if not await self.flood.admit(person.id):
            if reply.notes_are_free:
                await quietly(reply.note(ctx.t.text("That is too fast. Wait a moment, then try again.")))
            return
        # Posting new boards by command is as much a user's use of a group's allowance as any other answer.
        answer = Answer(chat, reply, None if isinstance(request, Press) or request.name == "move" else person.id)
        async with self._sync.answering(request.event, answer):
            await self._serve_safely(ctx)
        if answer.refused and not chat.private:
            await ctx.note(ctx.cannot_post())
        elif isinstance(request, Command) and not person.anonymous:
            # After the answer, which it must never delay. If it fails here, the next command tries again.
            with suppress(StorageError, DeliveryFailed):
                for handler in self._after_command:
                    await handler(ctx)

    async def _serve_safely(self, ctx: Context) -> None:
        try:
            await self._serve(ctx)
        except Repeated:
            log.debug("event %s was delivered again", ctx.request.event)
        except DeliveryFailed as failure:
            log.info("an answer was dropped: %s", failure)
        except StorageError as error:
            log.error("the database refused a request: %s", error)
            metrics.FAILURES.labels("database").inc()
            await ctx.note(ctx.t.refusal(health.refusal_for(error)))
        except Exception:
            log.exception("a request failed")
            metrics.FAILURES.labels("fault").inc()
            await ctx.note(ctx.t.text("Something went wrong on my side. Your matches are safe; please try again."))

    async def _serve(self, ctx: Context) -> None:
        request, pressed_match = ctx.request, None
        ctx.actor = replace(ctx.actor, profile=await profiles.profile_of(self._store, request.person))
        try:
            spec = registry.SPECS.get(request.name) if isinstance(request, Command) else None
            if request.person.anonymous and not (spec and spec.anonymous):
                raise Refusal("You are writing anonymously, so I cannot tell who you are. Write under your own name.")
            if isinstance(request, Command):
                return await self._obey(ctx, request)
            verb, fields = registry.parse_token(request.token, request.person.id)
            pressed_match = int(fields[0]) if verb.on_board else None
            await self._buttons[verb](ctx, *fields)
        except Refusal as refusal:
            await ctx.note(ctx.t.refusal(refusal))
            if pressed_match is not None:
                for handler in self._after_refused_tap:
                    await handler(ctx.actor, pressed_match)
        return None

    async def _obey(self, ctx: Context, command: Command) -> None:
        payload = command.text.strip() if command.name == "start" and not command.person.anonymous else ""
        if prefixes := [prefix for prefix in self._links if payload.startswith(prefix)] if payload else None:
            prefix = max(prefixes, key=len)
            await self._links[prefix](ctx, payload.removeprefix(prefix))
        elif command.name in self._commands:
            command, unused = sort_out_words(command, registry.SPECS[command.name])
            await self._commands[command.name](ctx, command)
            await note_unused(ctx, unused)
        else:
            raise Refusal("I have no command “{name}”. See /help.", name=excerpt(command.name))

    async def _notice_screen(self, notice: Notice, appearance: Appearance) -> Screen | None:
        return cast(Screen | None, await self._notices[notice.kind](notice, appearance))

    async def suggest_plays(self, person: Person, chat: Chat, typed: str) -> list[str]:
        with suppress(StorageError):
            return [play for suggest in self._play_suggesters for play in await suggest(person.id, chat, typed)]
        return []

    async def chat_moved(self, chat: Chat, new_id: str) -> None:
        await chats.move_chat(self._store, chat, new_id, self._platforms[chat.platform].address_of)

    async def chat_closed(self, chat: Chat) -> None:
        await chats.close_chat(self._store, chat)

    async def outage(self, platform: str, *, down: bool) -> None:
        metrics.PLATFORM_UP.labels(platform).set(not down)
        await sharing.note_outage(self._store, platform, down=down)
