"""A finished match in one line."""

from bot.engine import Ending, Match
from bot.i18n.language import Language
from bot.i18n.text import Text, bold, joined, user_text
from bot.play.matches.stored import StoredMatch

from .phrases import match_terms_text, seat_names


def result_line(stored: StoredMatch, t: Language) -> Text:
    return joined(winner_text(stored.match, seat_names(stored, t), t), match_terms_text(stored, t), by=" · ")


def winner_text(match: Match, names: tuple[str, str], t: Language) -> Text:
    """Who beat whom, by what score and how."""
    seat = match.winner or 0
    pair = {"first": user_text(names[seat]), "second": user_text(names[1 - seat])}
    if match.cut_short:
        return joined(t.text("{first} beat {second}", **pair), cut_short_text(match, seat, t), by=" · ")
    score = bold(f"{match.score[seat]} : {match.score[1 - seat]}")
    if match.winner is None:
        said = t.text("{first} drew with {second} {score}", score=score, **pair)
    else:
        said = t.text("{first} beat {second} {score}", score=score, **pair)
    endings = {Ending.CONCEDED: t("conceded"), Ending.TIMED_OUT: t("on time")}
    return joined(said, endings.get(match.game.result.ending) if match.game.result else None, by=" · ")


def cut_short_text(match: Match, winner: int, t: Language) -> str:
    """With the winner's points first."""
    score = f"{match.shown_score[winner]} : {match.shown_score[1 - winner]}"
    if match.cut_short is Ending.TIMED_OUT:
        return t("on time, at {score}", score=score)
    return t("conceded at {score}", score=score)
