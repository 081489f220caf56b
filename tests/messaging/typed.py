"""Reading a typed /tournament without a running bot."""

from datetime import UTC, datetime

from bot.features.match.model.terms import Terms
from bot.features.tournament.commands.options import tournament_options
from bot.features.tournament.model.options import Options
from bot.features.tournament.model.tournament import Format, Rules
from bot.messaging.platform import Command

FRIDAY_MORNING = datetime(2027, 1, 15, 8, tzinfo=UTC).timestamp()


def read_tournament(text="", now=FRIDAY_MORNING, zone="UTC", **named):
    usual = Options(Rules(Format.KNOCKOUT), Terms(pace="live"))
    return tournament_options(Command("", None, None, "tournament", text, named), usual, now, zone)
