"""The router takes every platform's requests to their handlers, and is where errors become replies."""

import logging
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import TypeVar

from bot.core import health, metrics, profiles, sharing
from bot.core.jobs import JOB_KINDS, Owed
from bot.core.people import Actor, Chat, Person, Profile, tidy_name
from bot.core.store import Repeated, StorageError, Store
from bot.core.tasks import too_fast
from bot.engine import Refusal
from bot.engine.errors import excerpt
from bot.i18n.text import Text

from . import chats, registry
from .appearance import appearance_of
from .context import Context, note_unused, split_unused_words
from .flood import FloodGuard
from .notice_sync import Notices
from .notices import NOTICE_WORK
from .outbox import Outbox
from .page import PageContext, PageReply
from .platform import Command, DeliveryFailed, Platform, Platforms, Press, Reply, Request, quietly
from .registry import with_services
from .screen import Offer
from .sync import Answer, Messages, MessageSync

log = logging.getLogger(__name__)

_Key = TypeVar("_Key")
_Result = TypeVar("_Result")


class Router:
    """Implements `RequestHandler`. `services` are what handlers may ask for, besides the store and the platforms."""

    def __init__(
        self, store: Store, platforms: Platforms, outbox: Outbox, sync: MessageSync, services: Mapping[type, object]
    ) -> None:
        self.flood = FloodGuard(store)
        self._store = store
        self._platforms = platforms
        self._outbox = outbox
        self._sync = sync
        self._services = {Store: store, Platforms: platforms, FloodGuard: self.flood, **services}
        self._commands = self._bind(registry.COMMAND_HANDLERS)
        self._buttons = self._bind(registry.BUTTON_HANDLERS)
        self._links = self._bind(registry.LINK_HANDLERS)
        self._text_takers = [with_services(each, self._services) for each in registry.text_takers]
        self._after_command = [with_services(each, self._services) for each in registry.after_command]
        self._after_refused_tap = [with_services(each, self._services) for each in registry.after_refused_tap]
        self._before_card_tap = [with_services(each, self._services) for each in registry.before_card_tap]
        self._card_suggesters = [with_services(each, self._services) for each in registry.card_suggesters]
        self._play_suggesters = [with_services(each, self._services) for each in registry.play_suggesters]
        # Notices come first, so that after a restart a board's buttons are still its chat's last message.
        self._messages: dict[str, Messages] = {NOTICE_WORK: Notices(store, self._bind(registry.NOTICE_SCREENS))}
        self._messages |= {kind: build() for kind, build in self._bind(registry.MESSAGE_KINDS).items()}
        self._serve_jobs(None)

    def _bind(self, handlers: Mapping[_Key, Callable[..., _Result]]) -> dict[_Key, Callable[..., _Result]]:
        return {key: with_services(handler, self._services) for key, handler in handlers.items()}

    def connect(self, platform: Platform) -> None:
        self._platforms[platform.name] = platform
        self._sync.serve({f"{kind}:{platform.name}": messages for kind, messages in self._messages.items()})
        self._serve_jobs(platform.name)

    def _serve_jobs(self, platform: str | None) -> None:
        """Begin to do the jobs that need this platform, or with None those that need none."""
        for kind in JOB_KINDS:
            if kind.per_platform == bool(platform):
                name = f"{kind.name}:{platform}" if platform else kind.name
                self._store.jobs.serve(kind._replace(name=name, handler=with_services(kind.handler, self._services)))

    async def handle(self, request: Request, reply: Reply) -> None:
        with metrics.REQUESTS.labels(request.chat.platform, "tap" if isinstance(request, Press) else "command").time():
            await self._handle(request, reply)

    async def handle_for_page(self, request: Request, reply: PageReply) -> None:
        """Run a request's handler for a web page. The boards and notices that it owes still go to their chats."""
        person, chat = request.person, request.chat
        actor = Actor(Profile(person.id, person.name, client_language=person.language), chat, request.event)
        ctx = PageContext(request, reply, actor, self._platforms[chat.platform], self._outbox)
        with metrics.REQUESTS.labels("web", "tap" if isinstance(request, Press) else "command").time():
            if await self.flood.admit(person.id):
                await self._serve_safely(ctx, None)
            else:
                await ctx.note(ctx.t.refusal(too_fast()))

    async def _handle(self, request: Request, reply: Reply) -> None:
        """Run a request's handler, and then send the messages that its transactions owe."""
        person, chat = request.person, request.chat
        stranger = Profile(person.id, tidy_name(person.name), client_language=person.language)
        ctx = Context(
            request, reply, Actor(stranger, chat, request.event), self._platforms[chat.platform], self._outbox
        )
        if not await self.flood.admit(person.id):
            if reply.notes_are_free:
                await quietly(reply.note(ctx.t.refusal(too_fast())))
            return
        # Posting new boards by command is as much a user's use of a group's rate limit as any other answer.
        answer = Answer(chat, reply, None if isinstance(request, Press) or request.name == "move" else person.id)
        async with self._sync.answering(answer) as owed:
            await self._serve_safely(ctx, owed)
        if answer.refused and not chat.private:
            await ctx.note(ctx.cannot_post())
        elif isinstance(request, Command) and not person.anonymous:
            # After the answer, which it must never delay. If it fails here, the next command tries again.
            with suppress(StorageError, DeliveryFailed):
                for handler in self._after_command:
                    await handler(ctx)

    async def _serve_safely(self, ctx: Context, owed: Owed | None) -> None:
        """Serve a request, and turn any failure into a reply."""
        try:
            profile = await profiles.profile_of(self._store, ctx.request.person)
            ctx.actor = Actor(profile, ctx.chat, ctx.request.event, owed)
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
        """Run the handler of a command or a button, and show its refusal."""
        request, pressed_match = ctx.request, None
        try:
            spec = registry.SPECS.get(request.name) if isinstance(request, Command) else None
            if request.person.anonymous and not (spec and spec.anonymous):
                raise Refusal("You are writing anonymously, so I cannot tell who you are. Write under your own name.")
            if isinstance(request, Command):
                return await self._run_command(ctx, request)
            button_type, fields = registry.parse_token(request.token, request.person.id)
            pressed_match = int(fields[0]) if button_type.on_board else None
            if ctx.chat.card and not (button_type.on_board or button_type.on_card or ctx.platform.shows_privately):
                raise registry.unknown_button()  # Such a card shows only a match, so this is forged.
            if ctx.chat.card and pressed_match is not None:
                for handler in self._before_card_tap:
                    await handler(ctx.actor, pressed_match)
            await self._buttons[button_type](ctx, *fields)
        except Refusal as refusal:
            await ctx.note(ctx.t.refusal(refusal))
            if pressed_match is not None:
                for handler in self._after_refused_tap:
                    await handler(ctx.actor, pressed_match)
        return None

    async def _run_command(self, ctx: Context, command: Command) -> None:
        payload = command.text.strip() if command.name == "start" and not command.person.anonymous else ""
        if prefixes := [prefix for prefix in self._links if payload.startswith(prefix)] if payload else None:
            prefix = max(prefixes, key=len)
            await self._links[prefix](ctx, payload.removeprefix(prefix))
        elif not command.name:
            for take in self._text_takers:
                if await take(ctx, command):
                    break
        elif command.name in self._commands:
            command, unused = split_unused_words(command, registry.SPECS[command.name])
            await self._commands[command.name](ctx, command)
            await note_unused(ctx, unused)
        else:
            raise Refusal("I have no command “{name}”. See /help.", name=excerpt(command.name))

    async def suggest_plays(self, person: Person, chat: Chat, typed: str) -> list[str]:
        with suppress(StorageError):
            return [play for suggest in self._play_suggesters for play in await suggest(person.id, chat, typed)]
        return []

    async def suggest_cards(
        self, person: Person, typed: str, other: Person | None, *, is_typing: bool = False
    ) -> list[Offer] | Text:
        profile = Profile(person.id, tidy_name(person.name), client_language=person.language)
        try:
            if person.anonymous:
                raise Refusal("You are writing anonymously, so I cannot tell who you are. Write under your own name.")
            if not await self.flood.admit(person.id):
                raise too_fast()
            profile = await profiles.profile_of(self._store, person)
            return [
                offer for suggest in self._card_suggesters for offer in await suggest(profile, typed, other, is_typing)
            ]
        except Refusal as refusal:
            return appearance_of(profile).t.refusal(refusal)
        except StorageError as error:
            return appearance_of(profile).t.refusal(health.refusal_for(error))

    async def chat_moved(self, chat: Chat, new_id: str) -> None:
        await chats.move_chat(self._store, chat, new_id, self._platforms[chat.platform].address_of)

    async def chat_closed(self, chat: Chat) -> None:
        await chats.close_chat(self._store, chat)

    async def outage(self, platform: str, *, down: bool) -> None:
        metrics.PLATFORM_UP.labels(platform).set(not down)
        await sharing.note_outage(self._store, platform, down=down)
