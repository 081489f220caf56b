"""The local page's home. It is the solo player's, and also has the matches of two players at the device."""

from dataclasses import replace

from bot.adapters.web.home import views
from bot.adapters.web.home.homes import HomeRequest, Homes, new_event
from bot.computer import Computer
from bot.core.people import Actor, Profile
from bot.core.store import Store
from bot.features.lobby.screens import BEGIN
from bot.features.match.actions import queries
from bot.features.match.model.stored import StoredMatch
from bot.features.match.model.terms import Terms
from bot.features.match.screens.buttons import read_terms, terms_fields
from bot.features.match.screens.phrases import match_terms_text, seat_names
from bot.features.match.screens.web_parts import Json
from bot.i18n.text import joined, lines, user_text
from bot.messaging import registry
from bot.messaging.appearance import appearance_of
from bot.messaging.page import PageReply
from bot.messaging.platform import Platforms, Request
from bot.messaging.router import Router
from bot.messaging.screen import Button, Screen, Tone

from . import players
from .orders import begin_between
from .rooms import Room
from .visits import Visits

_SOLO = "solo"
_TWO_PLAYERS = "pair"
"""In the token of the menu's button, in place of a level of the computer."""
_GO_ON = "go-on"
"""The same, for the button that leads to their unfinished match."""


class LocalHomes(Homes):
    """The home, with Two players under New game. Each match that it leads to is named with its room."""

    def __init__(
        self, router: Router, store: Store, computer: Computer, platforms: Platforms, visits: Visits, pair: Room
    ) -> None:
        super().__init__(router, store, computer, platforms)
        self._visits = visits
        self._pair = pair

    async def _own_cards(self, profile: Profile) -> list[Json]:
        cards = [card | {"room": _SOLO} for card in await super()._own_cards(profile)]
        for stored in await queries.live_in(self._store, self._pair.chat(), limit=1):
            cards.append(views.card_view(stored, "", appearance_of(profile).t) | self._way_to(stored))
        return cards

    async def _own_match(self, profile: Profile, stored: StoredMatch) -> Json:
        return await super()._own_match(profile, stored) | {"room": _SOLO}

    def _way_to(self, shared: StoredMatch) -> Json:
        return {"board": str(shared.id), "room": self._pair.name}

    async def _press(self, profile: Profile, wanted: HomeRequest) -> Json:
        button_type, fields = registry.parse_token(wanted.name, profile.id)
        if button_type is BEGIN and fields[-1] in (_TWO_PLAYERS, _GO_ON):
            terms = read_terms(str(fields[0]), int(fields[1]), str(fields[2]))
            return await self._begin_for_two(terms, profile, goes_on=fields[-1] == _GO_ON)
        return await super()._press(profile, wanted)

    async def _begin_for_two(self, terms: Terms, profile: Profile, *, goes_on: bool) -> Json:
        """Start a match for two, or offer the one that they have not finished, which is theirs to give up."""
        chat, t = self._pair.chat(), appearance_of(profile).t
        if playing := await queries.live_in(self._store, chat, limit=1):
            if goes_on:
                return self._way_to(playing[0])
            names = joined(*map(user_text, seat_names(playing[0], t)), by=" – ")
            text = lines(names, match_terms_text(playing[0], t), t("Finish this match first."))
            go_on = Button(t("Go on with it"), BEGIN(profile.id, *terms_fields(terms), _GO_ON), Tone.MAIN)
            return {"screens": [views.screen_view(Screen(text, ((go_on,),)))]}
        first, second = await self._visits.present_in(chat)
        actor = Actor(first, self._pair.chat(t.code), new_event())
        return self._way_to(await begin_between(self._store, actor, second, terms))

    async def _handle(self, profile: Profile, request: Request) -> PageReply:
        before = await players.device_settings(self._store)
        await players.share_settings(self._store, before, [request.person])
        reply = await super()._handle(profile, request)
        await players.share_changed_settings(self._store, before, request.person)
        reply.screens = [_with_two_players(screen, profile) for screen in reply.screens]
        return reply


def _with_two_players(screen: Screen, profile: Profile) -> Screen:
    """Add Two players to the menu of a new game. Any other screen stays as it is."""
    for token in (button.token for row in screen.rows for button in row):
        if token.split(":")[1:2] == [BEGIN.code]:
            button = Button(appearance_of(profile).t("Two players"), f"{token.rpartition(':')[0]}:{_TWO_PLAYERS}")
            return replace(screen, rows=(*screen.rows, (button,)))
    return screen
