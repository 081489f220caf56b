"""What the home receives as JSON. `page/home/shapes.d.ts` gives the shapes."""

from base64 import b64encode
from collections.abc import Sequence
from typing import NamedTuple

from bot.engine.errors import N_
from bot.features.lobby.actions.invitations import Waiting
from bot.features.lobby.screens import BEGIN, QUEUE
from bot.features.match.actions.sign_ins import board_name
from bot.features.match.model.stored import StoredMatch
from bot.features.match.model.terms import Terms
from bot.features.match.screens.buttons import PACE_NAMES, terms_fields
from bot.features.match.screens.phrases import LEVELS, match_terms_text, seat_names, terms_text
from bot.features.match.screens.web_parts import Json, cube, score, sides
from bot.i18n.direction import directed
from bot.i18n.language import Language
from bot.i18n.text import Text
from bot.messaging import registry
from bot.messaging.screen import Screen


class Destination(NamedTuple):
    """A command whose screen the home shows. It must change nothing that matters, since a reload runs it again."""

    label: str
    icon: str
    """An SVG path on a grid of 24 by 24."""
    opens_study: bool = False
    """Whether the page goes straight on to the study that its screen has a button for."""


_MOST_NAMES = 3

DESTINATIONS = {
    "play": Destination(N_("New game"), "M12 5v14M5 12h14"),
    "learn": Destination(N_("Lesson"), "M2 9l10-5 10 5-10 5zM6 11v5c3 3 9 3 12 0v-5"),
    "puzzle": Destination(N_("Puzzle"), "M9 18h6M10 21h4M9 15c0-2-3-3-3-6a6 6 0 0 1 12 0c0 3-3 4-3 6z", True),
    "history": Destination(N_("History and reviews"), "M4 12a8 8 0 1 0 3-6L4 9M4 4v5h5M12 8v4l3 2"),
    "progress": Destination(N_("Progress"), "M4 17l5-5 4 3 7-8M15 7h5v5"),
    "analyse": Destination(N_("Analysis board"), "M4 10a6 6 0 1 0 12 0 6 6 0 1 0-12 0M15 15l5 5", True),
    "leaderboard": Destination(N_("Leaderboard"), "M3 20v-8h6V5h6v10h6v5zM9 12v8M15 15v5"),
    "rules": Destination(N_("Rules"), "M12 6C9 4 6 4 3 5v14c3-1 6-1 9 1 3-2 6-2 9-1V5c-3-1-6-1-9 1v14"),
    "settings": Destination(N_("Settings"), "M4 7h16M4 17h16M9 4v6M15 14v6"),
}
"""By command, in the home's order. One is shown only if the bot has that command."""


def home_words(t: Language) -> Json:
    return {
        "home": t("Home"),
        "back": t("Back"),
        "matches": t("Your matches"),
        "computer": t("Play the computer now"),
        "waiting": t("Waiting for an opponent now"),
        "more": t("More"),
        "nextMatch": t("Next match: {name}", name="{name}"),
        "leaderboard": t("Leaderboard"),
        "share": t("Share"),
        "copied": t("The link is copied. Send it to a friend."),
        "install": t("Add to the home screen"),
        "unreachable": t("The bot cannot be reached just now. Please try again."),
    }


def destinations_view(t: Language) -> list[Json]:
    shown = {name: each for name, each in DESTINATIONS.items() if name in registry.SPECS}
    return [{"name": name, "label": t(each.label), "icon": each.icon} for name, each in shown.items()]


def starts_view(player: str, usual: Terms, waiting: Sequence[Waiting], t: Language) -> Json:
    """The buttons that begin a match at once: against the computer, and against those who wait."""
    alone = usual.without_clock()
    return {
        "terms": terms_text(alone, t),
        "variant": usual.variant.name,
        "diagram": {"sides": sides(usual.variant.start, 0), "bottom": 0, "numbering": 0},
        "levels": [(t(label), BEGIN(player, *terms_fields(alone), level)) for level, label in LEVELS.items()],
        "waiting": [
            {
                "label": f"{players} × {terms_text(terms, t)} · {t(PACE_NAMES[terms.pace])}",
                "names": names[:_MOST_NAMES],
                "token": BEGIN(player, *terms_fields(terms), QUEUE),
            }
            for terms, players, names in waiting
        ],
    }


def card_view(stored: StoredMatch, player: str, t: Language) -> Json:
    """A match in a list, with its small board. It has no dice, since the board that it opens lets them be rolled."""
    match, names = stored.match, seat_names(stored, t)
    is_asked = stored.is_waiting and stored.invited == player
    seat = 1 if is_asked else stored.seat_of(player) if player in stored.players else None
    bottom, points = seat or 0, None if stored.lesson or stored.is_waiting else score(match)
    call = t("challenges you") if is_asked else t("your turn") if seat is not None and stored.awaits(seat) else ""
    if call and stored.clock and stored.clock.running == seat:
        call = t("your clock is running")
    opponent = names[1 - bottom] if stored.is_live or is_asked else t("waiting for an opponent")
    terms = Terms.of(stored)
    clock = [f"⏱ {t(PACE_NAMES[terms.pace])}"] if stored.clock or (stored.is_waiting and terms.has_clock) else []
    return {
        "board": board_name(stored) if seat is None else str(stored.id),
        "names": names if seat is None else [opponent],
        "terms": " · ".join((match_terms_text(stored, t), *clock)),
        "score": points and (points[bottom], points[1 - bottom]),
        "yourTurn": call,
        "isWaiting": stored.is_waiting,
        "variant": match.variant.name,
        "diagram": {
            "sides": sides(match.game.position, match.game.mover),
            "bottom": bottom,
            "numbering": bottom,
            "cube": cube(match),
        },
    }


def text_view(text: Text) -> list[tuple[str, str]]:
    return [(span.text, span.style.name.lower()) for span in directed(text)]


def rows_view(screen: Screen) -> list[list[Json]]:
    return [[each._asdict() | {"tone": each.tone.name.lower()} for each in row] for row in screen.directed_rows]


def screen_view(screen: Screen) -> Json:
    """A chat's screen. Its picture and file come with it, so the server keeps nothing."""
    picture, file = screen.picture, screen.file
    return {
        "text": text_view(screen.text),
        "rows": rows_view(screen),
        "picture": picture and {"url": _data_address("image/jpeg", picture.data), "alt": picture.alt},
        "file": file and {"url": _data_address("application/octet-stream", file.data), "name": file.name},
    }


def _data_address(kind: str, data: bytes) -> str:
    return f"data:{kind};base64,{b64encode(data).decode()}"
