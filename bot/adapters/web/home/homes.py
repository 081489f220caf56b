"""Answers the home's requests. It asks by POST, and looks again every few seconds while it is in sight."""

import asyncio
import gzip
import hashlib
import secrets
from typing import Literal

from aiohttp import web
from cachetools import TTLCache
from pydantic import BaseModel, Field
from pydantic_core import to_json

from bot.adapters.web.catalogue import catalogue
from bot.adapters.web.studies import refusal_json
from bot.computer import Computer
from bot.core.clocks import HOUR, MINUTE
from bot.core.people import LOCAL, WEB_EVENT, Actor, Chat, Person, Profile, platform_of
from bot.core.store import Store
from bot.core.tasks import Tasks
from bot.engine import VARIANTS, Refusal
from bot.features.club.actions import last_terms
from bot.features.club.screens import EXPORT_CLUB
from bot.features.coach import model as coach_model
from bot.features.coach.actions import reviews
from bot.features.coach.commands.review import REVIEW
from bot.features.coach.screens.progress import DRILL
from bot.features.export.screens import CLUB_FILE
from bot.features.home import actions
from bot.features.home.actions import Community
from bot.features.lobby.actions import invitations
from bot.features.lobby.screens import ACCEPT, DECLINE, challenge_screen
from bot.features.match.actions import queries
from bot.features.match.actions.saving import get_match
from bot.features.match.model.stored import Place, StoredMatch
from bot.features.match.screens.scenes import ShownGame
from bot.features.match.screens.web_parts import Json, artwork_view
from bot.features.rating.screens import LADDER
from bot.messaging import registry
from bot.messaging.appearance import appearance_of
from bot.messaging.page import PAGE_MESSAGE, PageReply
from bot.messaging.platform import Command, Platforms, Press, Request
from bot.messaging.router import Router

from . import views

_MEMBERSHIP_SECONDS = 2 * MINUTE
"""How long the platform's word on a player's communities is trusted."""
_MEMBERSHIP_PATIENCE_SECONDS = 0.3
_MOST_REMEMBERED = 5000
_MOST_OFFERS = 4
_LEADERBOARD_BUTTONS = (LADDER, EXPORT_CLUB, CLUB_FILE)


class HomeRequest(BaseModel):
    """What the home asks for."""

    do: Literal["look", "next", "open", "press", "waiting"] = "look"
    name: str = Field("", max_length=64)
    """The destination to open, or the token of the button to press."""
    match: int = Field(0, ge=0, lt=2**31)
    """The match on the page's board, or the waiting one to show."""
    community: str = Field("", max_length=32)
    """Whose leaderboard is meant, if not that of private chats."""
    seen: str = Field("", max_length=32)
    """The digest of the overview that the page has."""
    token: str = Field("", max_length=64)
    language: str = Field("en", max_length=35)


class Homes:
    """Serves each player's overview, and runs the chat's commands and buttons for their page."""

    def __init__(self, router: Router, store: Store, computer: Computer, platforms: Platforms) -> None:
        self._router = router
        self._store = store
        self._computer = computer
        self._platforms = platforms
        self._chats: TTLCache[str, Chat] = TTLCache(_MOST_REMEMBERED, HOUR)
        self._communities: TTLCache[str, asyncio.Task[list[Community]]] = TTLCache(
            _MOST_REMEMBERED, _MEMBERSHIP_SECONDS, store.uptime.now
        )
        self._asking = Tasks("asking for a player's communities")

    async def respond(self, profile: Profile, wanted: HomeRequest) -> web.Response:
        """Answer a request. The answer is always compressed, so that a reader who stalls holds little memory."""
        try:
            answer = await self._answer(profile, wanted)
        except Refusal as refusal:
            answer = refusal_json(refusal, appearance_of(profile).t)
        body = gzip.compress(to_json(answer), compresslevel=1)
        return web.Response(body=body, content_type="application/json", headers={"Content-Encoding": "gzip"})

    async def _answer(self, profile: Profile, wanted: HomeRequest) -> Json:
        if wanted.do == "look":
            overview = await self._overview(profile)
            digest = hashlib.blake2s(to_json(overview), digest_size=8).hexdigest()
            return {} if digest == wanted.seen else {"overview": overview, "digest": digest}
        if wanted.do == "next":
            cards = (card for card in await self._own_cards(profile) if card["board"] != str(wanted.match))
            following = next((card for card in cards if card["yourTurn"] and not card["isWaiting"]), None)
            return {"words": views.home_words(appearance_of(profile).t), "next": following}
        if wanted.do == "waiting":
            return await self._own_match(profile, await get_match(self._store, wanted.match))
        if wanted.do == "open":
            return await self._open(profile, wanted)
        return await self._press(profile, wanted)

    async def _overview(self, profile: Profile) -> Json:
        store, me, appearance = self._store, profile.id, appearance_of(profile)
        t, own = appearance.t, await self._own_cards(profile)
        asking = self._communities_of(me)
        # The platform may be slow, and the next look will have its answer.
        await asyncio.wait([asking], timeout=_MEMBERSHIP_PATIENCE_SECONDS)
        communities: list[Json] = [
            {
                "id": community.chat.community,
                "name": community.name,
                "matches": [views.card_view(stored, me, t) for stored in await actions.to_watch(store, community, me)],
            }
            for community in (asking.result() if asking.done() and not asking.exception() else ())
        ]
        usual = await last_terms(store, await self._private_chat(me), t)
        waiting = [] if platform_of(me) == LOCAL else await invitations.others_waiting(store, me)
        shown = {usual.variant.name, *(card["variant"] for card in own)}
        shown.update(card["variant"] for community in communities for card in community["matches"])
        return {
            "catalogue": catalogue(t),
            "words": views.home_words(t),
            "artwork": {name: artwork_view(VARIANTS[name], appearance) for name in sorted(shown)},
            "matches": own,
            "starts": views.starts_view(me, usual, waiting[:_MOST_OFFERS], t),
            "communities": communities,
            "destinations": views.destinations_view(t),
        }

    async def _own_cards(self, profile: Profile) -> list[Json]:
        """Return the player's open matches, those that wait for them first. The order is otherwise by age."""
        found = await queries.open_of(self._store.reader, profile.id)
        found += await actions.challenges_to(self._store, profile.id)
        found.sort(key=lambda stored: stored.id)
        cards = [views.card_view(stored, profile.id, appearance_of(profile).t) for stored in found]
        return sorted(cards, key=lambda card: (not card["yourTurn"], card["isWaiting"]))

    def _communities_of(self, player: str) -> asyncio.Task[list[Community]]:
        if (asking := self._communities.get(player)) is None:
            asking = self._asking.start(actions.communities_of(self._store, self._platforms, player))
            self._communities[player] = asking
        return asking

    async def _private_chat(self, player: str) -> Chat:
        """Return the chat in which the page's requests are made. On Discord it takes a request to learn."""
        if (chat := self._chats.get(player) or await self._platforms.private_chat(player)) is None:
            raise Refusal("I cannot write to you in private. Open a chat with me, or allow DMs, and try again.")
        self._chats[player] = chat
        return chat

    async def _chat_for(self, player: str, community: str, *, is_leaderboard: bool) -> Chat:
        """Return the private chat, or a community whose member asks only for its leaderboard or the files under it."""
        if not community:
            return await self._private_chat(player)
        for each in await asyncio.shield(self._communities_of(player)) if is_leaderboard else ():
            if each.chat.community == community:
                return each.chat
        raise Refusal("I could not confirm that you are a member of that community.")

    async def _open(self, profile: Profile, wanted: HomeRequest) -> Json:
        if wanted.name not in views.DESTINATIONS:
            raise Refusal("This page is out of date. Please reload it.")
        chat = await self._chat_for(profile.id, wanted.community, is_leaderboard=wanted.name == "leaderboard")
        reply = await self._handle(profile, Command(new_event(), _person(profile), chat, wanted.name))
        return _study_of(reply) if views.DESTINATIONS[wanted.name].opens_study else _reply_view(reply)

    async def _press(self, profile: Profile, wanted: HomeRequest) -> Json:
        """Press a button. If that begins or picks a match, the answer leads to it."""
        store, me = self._store, profile.id
        button_type, fields = registry.parse_token(wanted.name, me)
        chat = await self._chat_for(me, wanted.community, is_leaderboard=button_type in _LEADERBOARD_BUTTONS)
        if button_type is REVIEW:
            # The page shows the review's progress itself, which the chat's handler leaves to a message.
            actor, stored = Actor(profile, chat, new_event()), await get_match(store, int(fields[0]))
            return {
                "study": coach_model.review_name(await reviews.request_for_board(store, self._computer, actor, stored))
            }
        if button_type in (ACCEPT, DECLINE):
            # A group's challenge is answered, and played, where it was posted.
            for stored in await actions.challenges_to(store, me):
                chat = stored.chat if stored.id == fields[0] and stored.place is Place.SHARED else chat
        before = {stored.id: stored.version for stored in await queries.open_of(store.reader, me)}
        reply = await self._handle(profile, Press(new_event(), _person(profile), chat, PAGE_MESSAGE, wanted.name))
        if button_type is DRILL:
            return _study_of(reply)
        after = await queries.open_of(store.reader, me) if reply.confirmed else ()
        changed = next((stored for stored in after if stored.version != before.get(stored.id)), None)
        if changed and (changed.is_live or changed.id not in before or not reply.screens):
            return await self._own_match(profile, changed)
        return _reply_view(reply)

    async def _handle(self, profile: Profile, request: Request) -> PageReply:
        await self._router.handle_for_page(request, reply := PageReply())
        return reply

    async def _own_match(self, profile: Profile, stored: StoredMatch) -> Json:
        """Lead to a match's board, or until it has begun show what the chat shows of it."""
        seat = 1 if stored.invited == profile.id else stored.seat_of(profile.id)
        if stored.has_begun:
            return {"board": str(stored.id)}
        shown = ShownGame(stored, stored.snapshot, stored.chat, appearance_of(profile), seat)
        return {
            "waiting": stored.id,
            "screens": [views.screen_view(challenge_screen(shown, self._platforms))],
            "link": None if seat else self._invitation(stored),
        }

    def _invitation(self, stored: StoredMatch) -> str | None:
        """Return what to pass on to a friend: the link that accepts, or with no such link the command that does."""
        platform = self._platforms.get(stored.chat.platform)
        link = platform.start_link(stored.code) if platform and stored.code and stored.is_waiting else None
        return link and (link if str(stored.code) in link else f"/join {stored.code} {link}")


def _study_of(reply: PageReply) -> Json:
    """Lead to the study that a reply has a button for, or else show the reply."""
    apps = [each.app for screen in reply.screens for row in screen.rows for each in row if each.app]
    return {"study": apps[0].start} if apps else _reply_view(reply)


def _reply_view(reply: PageReply) -> Json:
    return {"screens": [*map(views.screen_view, reply.screens)], "notes": [*map(views.text_view, reply.notes)]}


def _person(profile: Profile) -> Person:
    """The player as their platform last described them. Of someone who has only watched, no name is stored."""
    name = profile.name or appearance_of(profile).t("Player")
    return Person(profile.id, name, profile.username, profile.client_language)


def new_event() -> str:
    return WEB_EVENT + secrets.token_hex(8)
