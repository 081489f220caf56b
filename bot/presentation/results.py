"""A finished match in one line."""

from bot.engine import Ending
from bot.i18n.language import Language
from bot.i18n.text import Text, bold, joined, user_text
from bot.play.lobby.terms import Terms
from bot.play.matches.stored import StoredMatch

from .phrases import seat_names, terms_text


def result_line(stored: StoredMatch, t: Language) -> Text:
    match, seat = stored.match, stored.match.winner or 0
    names = seat_names(stored, t)
    values = {
        "first": user_text(names[seat]),
        "second": user_text(names[1 - seat]),
        "score": bold(f"{match.score[seat]} : {match.score[1 - seat]}"),
    }
    if match.winner is None:
        said = t.text("{first} drew with {second} {score}", **values)
    else:
        said = t.text("{first} beat {second} {score}", **values)
    cut_short = {Ending.CONCEDED: t("conceded"), Ending.TIMED_OUT: t("on time")}
    how = cut_short.get(match.game.result.ending) if match.game.result else None
    return joined(said, how, terms_text(Terms.of(stored), t), by=" · ")
