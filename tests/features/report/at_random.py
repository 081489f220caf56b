"""Reports and answers to them at random, for the property tests."""

from collections import Counter

from bot.features.report.screens import CONFIRM, DISPUTE, WITHDRAW
from bot.features.tournament.actions import queries
from storage import reports


class RandomReports:
    """Keeps its own record of the results that both players agreed to, which alone may be rated."""

    def __init__(self, evening, admin, chance):
        self.evening, self.admin, self.chance = evening, admin, chance
        self.users = {user.id: user for user in evening.users}
        self.agreed, self.done = set(), Counter()

    async def step(self):
        """Make a report, for the tournament or not, and then answer two of those that are open."""
        store, chance = self.evening.world.app.store, self.chance
        held = await queries.find(store, 1)
        pairs = [[held.players[each] for each in pairing.present] for pairing in held.tournament.unsettled]
        pairs = [pair for pair in pairs if len(pair) == 2]
        is_casual = not pairs or chance.random() < 0.3
        players = chance.sample(sorted(self.users) if is_casual else chance.choice(pairs), 2)
        reporter, opponent = (self.users[each] for each in players)
        words = chance.choice(["3-1 to 3", "2-4 to 3 again"] if is_casual else ["1-0 again", "0-2 again", "1-0"])
        await reporter.say(f"/report {words}", other=opponent)
        for _ in range(2):
            if waiting := await reports.in_state(store.reader, reporter.chat.community_key, "pending", "ruled"):
                self.evening.world.now += 1
                await self._answer(chance.choice(waiting))

    async def _answer(self, report):
        reporter, opponent = self.users[report.reporter], self.users[report.opponent]
        confirm = CONFIRM(report.id, report.tournament_id)
        answers = [(opponent, confirm), (self.admin, confirm), (self.evening.director, confirm), (reporter, confirm)]
        answers += [(opponent, DISPUTE(report.id)), (reporter, WITHDRAW(report.id))]
        weights = [3, 5, 2, 1, 1, 1] if report.state == "pending" else [8, 1, 1, 1, 2, 1]
        user, token = self.chance.choices(answers, weights)[0]
        if not (await user.press(token=token)).notes:
            now = await reports.get(self.evening.world.app.store.reader, report.id)
            self.done[f"{report.state} {now.state}"] += 1
            if (user, token) == (opponent, confirm):
                self.agreed.add(now.match_id)
