"""The pieces of wording that a tournament's messages share."""

from collections.abc import Callable, Sequence

from bot.core.clocks import HOUR, MINUTE
from bot.core.people import Profile
from bot.engine.errors import N_
from bot.features.match.screens.phrases import duration_text
from bot.features.tournament.model.stored import Overview, StoredTournament
from bot.features.tournament.model.tournament import Format, Pairing, Tournament
from bot.i18n.direction import sent_length
from bot.i18n.language import Language
from bot.i18n.text import Span, Text, joined, plain, user_text
from bot.messaging.screen import Button, Tone

FORMATS = {
    Format.KNOCKOUT: N_("Knockout"),
    Format.SWISS: N_("Swiss"),
    Format.ROUND_ROBIN: N_("Round robin"),
    Format.LEAGUE: N_("League"),
}
_UNNAMED = {
    Format.KNOCKOUT: N_("Knockout tournament"),
    Format.SWISS: N_("Swiss tournament"),
    Format.ROUND_ROBIN: N_("Round-robin tournament"),
    Format.LEAGUE: N_("League"),
}
_LAST_ROUNDS = (N_("Final"), N_("Semi-finals"), N_("Quarter-finals"))
STAYS = N_("Its tournament is over, so the table or bracket and the title stay as they are.")
LONGEST_TEXT, LONGEST_CAPTION = 1700, 950
_LONGEST_NAME, _LONGEST_TAG = 32, 20


def title_of(stored: StoredTournament, t: Language) -> Span:
    return user_text(stored.name or t(_UNNAMED[stored.tournament.format]))


def name_of(overview: Overview, entrant: int, t: Language, *, called: bool = False) -> Span:
    """Return an entrant's name. One that is `called` notifies its player."""
    profile = overview.profile(entrant)
    if profile is None:
        return Span(t("A former player"))
    name = _told_apart(profile, entrant) if profile.name.casefold() in overview.namesakes else profile.name
    return user_text(name, profile.id if called else None)


def _told_apart(profile: Profile, entrant: int) -> str:
    """Return a name with its username, or else its number in the order of joining. Two fit on one button."""
    username = profile.username or profile.handle
    tag = f" (@{username})" if username and len(username) <= _LONGEST_TAG else f" ({entrant + 1})"
    room = _LONGEST_NAME - len(tag)
    return (profile.name if len(profile.name) <= room else f"{profile.name[: room - 1]}…") + tag


def mentions(overview: Overview, entrants: Sequence[int], t: Language) -> Text:
    return joined(*(name_of(overview, entrant, t, called=True) for entrant in entrants), by=t.comma)


def division_name(number: int, t: Language) -> str:
    return t("Division {number}", number=number)


def versus(overview: Overview, entrants: Sequence[int], t: Language) -> Text:
    return joined(*(name_of(overview, entrant, t) for entrant in entrants), by=" – ")


def round_name(tournament: Tournament, number: int, t: Language, *, consolation: bool = False) -> str:
    to_come = tournament.rounds - consolation - number
    if tournament.format is not Format.KNOCKOUT:
        return t("Round {number} of {count}", number=number, count=tournament.rounds)
    return t(_LAST_ROUNDS[to_come]) if to_come < len(_LAST_ROUNDS) else t("Round {number}", number=number)


def round_of(tournament: Tournament, pairing: Pairing, t: Language) -> str:
    if tournament.format is Format.LEAGUE:
        return division_name(tournament.entrants[pairing.present[0]].division, t)
    name = round_name(tournament, pairing.round, t, consolation=pairing.consolation)
    return t("{round} (consolation)", round=name) if pairing.consolation else name


def present_round(tournament: Tournament, t: Language) -> str:
    """Name the earliest round that is still being played, or a league's season."""
    if tournament.format is Format.LEAGUE:
        return t("Season {number}", number=tournament.season.number)
    if unsettled := tournament.unsettled:
        return round_of(tournament, min(unsettled, key=lambda each: (each.consolation, each.round)), t)
    return round_name(tournament, min(tournament.rounds_paired + 1, tournament.rounds), t)


def span_text(seconds: int, t: Language) -> str:
    """Write a length of time exactly. `duration_text` would round 75 minutes down to an hour."""
    return t.plural("{n} minute", "{n} minutes", seconds // MINUTE) if seconds % HOUR else duration_text(seconds, t)


def fitted(whole: Callable[[list[Text]], Text], items: list[Text], room: int, t: Language) -> Text:
    """Return `whole` of as many items as fit in `room` UTF-16 units, with a count of the rest."""
    room -= _units(whole([t.text("…and {count} more.", count=len(items))]))
    for count, item in enumerate(items):
        if (room := room - _units(item) - 2) < 0:
            return whole([*items[:count], t.text("…and {count} more.", count=len(items) - count)])
    return whole(items)


def _units(text: Text) -> int:
    """Return a text's length as sent, with room for the escapes that an adapter may add."""
    marks = sum(not (letter.isalnum() or letter.isspace()) for letter in plain(text))
    return sent_length(text) + marks


def ending_text(stored: StoredTournament, t: Language) -> Text:
    """Warn of an act after which a tournament has nothing left to play."""
    return t.text("⚠️ This ends {title} at once, and its result is then final.", title=title_of(stored, t))


def give_up_text(stored: StoredTournament, t: Language) -> Text:
    """Warn a director or admin that their act costs them their own place."""
    return t.text(
        "⚠️ You play in {title}, and this affects a match of your own. It withdraws you for good, in last place, and "
        "concedes any match that you are playing there. To keep your place, ask another admin.",
        title=title_of(stored, t),
    )


def give_up_button(token: str, t: Language) -> Button:
    return Button(t("Confirm, and give up my place"), token, Tone.GRAVE)
