"""A finished match in one line."""

from bot.engine import Ending, Match
from bot.i18n.language import Language
from bot.i18n.text import Span, Text, bold, joined, user_text
from bot.play.matches.stored import Origin, Remark, Status, StoredMatch
from bot.play.tournaments.verdicts import leader

from .phrases import match_terms_text, seat_names


def result_line(stored: StoredMatch, t: Language) -> Text:
    names = seat_names(stored, t)
    said = winner_text(stored.match, names, t)
    if stored.status is Status.CANCELLED:
        said = _stopped(stored, (user_text(names[0]), user_text(names[1])), t)
    unrated = stored.remark and not (stored.friendly or stored.match.money or stored.rated_at_deadline)
    return joined(
        said,
        match_terms_text(stored, t),
        t("tournament") if stored.origin is Origin.ARRANGED else None,
        bold(t("taken back")) if stored.taken_back else t("unrated") if unrated else None,
        by=" · ",
    )


def _stopped(stored: StoredMatch, names: tuple[Span, Span], t: Language) -> Text:
    if stored.remark is Remark.NO_SHOW and len(stored.absent) == 1:
        winner, how = 1 - stored.absent[0], t("by forfeit")
    elif stored.remark is Remark.OVERTIME:
        winner, how = leader(stored), t("ahead at the deadline")
    else:
        return joined(joined(*names, by=" – "), t("not played out"), by=" · ")
    return joined(t.text("{first} beat {second}", first=names[winner], second=names[1 - winner]), how, by=" · ")


def ruling_text(stored: StoredMatch, t: Language) -> Text:
    """For a tournament's match that a no-show or its deadline has stopped."""
    names = [user_text(name) for name in seat_names(stored, t)]
    if stored.remark is Remark.OVERTIME:
        return t.text("⌛ The deadline has passed. {name} was ahead, and wins.", name=names[leader(stored)])
    if len(stored.absent) == 2:
        return t.text("Neither {first} nor {second} came, so both forfeit.", first=names[0], second=names[1])
    absent, other = names if stored.absent == (0,) else names[::-1]
    return t.text("{absent} did not come, so {name} wins by forfeit.", absent=absent, name=other)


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
