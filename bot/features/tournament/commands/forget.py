"""What /forget's question says of the asker's tournaments."""

from bot.core.store import Store, Transaction
from bot.features.account.actions import forget_warnings
from bot.features.tournament.actions import queries
from bot.features.tournament.model import progress, round_robin
from bot.features.tournament.model.tournament import Out
from bot.i18n.language import Language


@forget_warnings.add()
async def warnings(source: Store | Transaction, player: str, t: Language) -> list[str]:
    """Name no tournament, since the question may be asked in another community."""
    held = [(each.tournament, each.number_of(player)) for each in await queries.open_of(source, player)]
    running = [(each, own) for each, own in held if each.is_running and own is not None and own in each.seeded]
    said = []
    if running:
        said.append(t("You are withdrawn for good from your tournaments in progress: {count}.", count=len(running)))
    if any(round_robin.would_be_struck(each, own) for each, own in running):
        said.append(
            t("In a league or round robin that you have not finished, matches against you then earn no points.")
        )
    if any(progress.ends_at_once(each.with_out(own, Out.FORGOTTEN)) for each, own in running):
        said.append(t("⚠️ This ends a tournament at once, and its result is then final."))
    return said
