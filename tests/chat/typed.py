"""Reading a typed /tournament without a running bot."""

from datetime import UTC, datetime

from bot.chat.ports import Command
from bot.chat.tournament_options import tournament_options
from bot.play.lobby.terms import Terms
from bot.play.tournaments.options import Options
from bot.play.tournaments.tournament import Format, Rules

FRIDAY_MORNING = datetime(2027, 1, 15, 8, tzinfo=UTC).timestamp()


def read_tournament(text="", now=FRIDAY_MORNING, zone="UTC", **named):
    usual = Options(Rules(Format.KNOCKOUT), Terms(pace="live"))
    return tournament_options(Command("", None, None, "tournament", text, named), usual, now, zone)
