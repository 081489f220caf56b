"""The monkey at matches: two players and a watcher, or a player against the computer, in every game."""

import itertools
from functools import lru_cache, partial
from typing import ClassVar

from bot.computer import Chances, CubeAdvice, Hint, Prospects, RankedPlay, Rollout
from bot.engine import VARIANTS, Phase, Played
from bot.features.match.actions import queries
from bot.features.match.screens.phrases import step_label
from tests.world import SimpleComputer, start_match

from .runner import DEVICES, Scene, Tab

ENDINGS = "6:2 4:1 2:2 / 5:2 3:2 1:1", "9:1 6:1 1:2 / 8:1 4:2", "3:1 1:1 / 2:2 1:1"
"""Positions that every game allows, from which a result is near."""
_CHAT_BUTTONS = ("Open board", "Continue in DMs", "Review", "Replay", "Export")
"""Those that lead away from the match."""


class HastyCoach(SimpleComputer):
    """Ranks plays as they come, so that it doubts about half of them and loads no engine."""

    async def hint(self, match, count=2, asker=""):
        if match.game.phase is not Phase.MOVE:
            cube = CubeAdvice(0.25, -0.1, 1) if match.may_double else None
            return Hint(None, Prospects(0.25, Chances(0.6), 0.6), cube=cube)
        chances, plays = Chances(0.5), match.tree.plays
        ranked = [RankedPlay(play, Prospects(-0.16 * n / len(plays), chances, 0.5)) for n, play in enumerate(plays)]
        return Hint(Played(match.game.mover, plays[0].steps), ranked[0].prospects, tuple(ranked[:count]))

    async def roll_out(self, match, trials, asker=""):
        hint = await self.hint(match)
        errors = (0.01,) * (len(hint.plays) or 2)
        yield Rollout(trials, trials, True, hint, 0.01, errors, errors)


def _counts(position, mover):
    """Each seat's checkers, as a page lists them."""
    sides = tuple(position.mover), tuple(position.opponent)
    return sides[::-1] if mover else sides


@lru_cache(4)
def _ways_on(tree, mover):
    """For each position within a turn, the sets of steps that may be offered there."""
    ways = {}
    for stage in filter(tree.leads_to_a_play, tree.stages):
        ways.setdefault(_counts(stage[0], mover), []).append(
            {step_label(step) for step, _ in tree.legal_branches(stage)}
        )
    for play in tree.plays:
        ways.setdefault(_counts(play.result, mover), []).append(set())
    return ways


class BoardTab(Tab):
    script = "board_page.js"
    gestures: ClassVar = Tab.gestures | {
        "playOn": 5,
        "pressOffered": 8,
        "giveUp": 1,
        "tapThing": 6,
        "tapPoint": 5,
        "dragChecker": 8,
    }

    def __init__(self, monkey, user):
        super().__init__(monkey, user.person.name)
        self.user = user

    def note_order(self, sent):
        if sent["order"]["do"] == "done":
            self.monkey.scene.note_done(sent["match"], sent["order"]["turn"], sent["shown"]["counts"])

    async def check(self):
        shown, site = self.shown, self.monkey.site
        stored = await site.stored(shown["match"])
        seat = stored.players.index(self.user.id) if self.user.id in stored.players else None
        try:
            assert shown["dialog"] != [], "a dialog has no button"
            if shown["buttons"] == ["Next game"] and not stored.clock:
                await self._check_earlier_result(stored)
            else:
                self._check_board(stored, seat)
                self._check_card(stored)
                self._check_can_act(stored, seat)
        except AssertionError as error:
            raise AssertionError(f"{self.name}: {error}\nThe page: {shown}\nThe server: {stored.match}") from None

    @property
    def _counts(self):
        return tuple(map(tuple, self.shown["counts"]))

    async def _check_earlier_result(self, stored):
        games = [each.match.game for each in await queries.games_of(self.monkey.site.app.store.db.reader, stored)]
        assert self._counts in {_counts(game.position, game.mover) for game in games}, "no game ended like this"

    def _check_board(self, stored, seat):
        shown, match, game = self.shown, stored.match, stored.match.game
        if stored.is_live and game.phase is Phase.MOVE and game.mover == seat:
            ways = _ways_on(match.tree, seat).get(self._counts)
            assert ways, "no legal steps lead to this position"
            assert not shown["steps"] or set(shown["steps"]) in ways, "these are not the legal steps"
        else:
            assert self._counts == _counts(game.position, game.mover), "the checkers differ"
            assert not shown["steps"], "it offers steps out of turn"
        if "Roll" not in shown["buttons"]:
            assert shown["dice"] == [*(match.variant.dice_to_play(game.dice) if game.dice else ())], "the dice differ"
        offered = game.phase in (Phase.DOUBLED, Phase.BEAVERED)
        assert shown["cube"] == (game.cube.value << offered if match.cube_in_play else None), "the cube differs"
        assert shown["score"] in ([], [*match.shown_score]), "the score differs"

    def _check_card(self, stored):
        shown = self.shown
        assert shown["countdown"] == stored.counts_down, "the countdown differs"
        if stored.clock and stored.is_live and not stored.between_games:
            assert not shown["card"], "a result hides a running clock"

    def _check_can_act(self, stored, seat):
        shown, game = self.shown, stored.match.game
        if seat is None:
            assert not any(label.startswith(("Roll", "Done", "Take")) for label in shown["buttons"])
            return
        if stored.has_ended:
            assert shown["buttons"] or not shown["card"], "the result cannot be dismissed"
        elif stored.awaits(seat) and not stored.awaits_computer:
            wanted = {
                Phase.ROLL: ("Roll",),
                Phase.MOVE: ("Roll", "Done", "Play it anyway"),
                Phase.OVER: ("Next game",),
            }.get(game.phase, ("Take",))
            assert shown["steps"] or any(label.startswith(wanted) for label in shown["buttons"]), "it cannot go on"


class MatchScene(Scene):
    """One match, and any rematches. `terms` are typed after /play, or are "learn"."""

    def __init__(self, monkey, game, terms):
        super().__init__(monkey)
        self.game, self.terms = game, terms
        self.alone = terms == "learn" or "easy" in terms
        self.stored = None
        self.old_messages = []
        self._done_shown = {}
        """By match and turn, the checkers on a page as it sent Done."""
        self._chat_has_acted = True
        self._steps_since_the_end = 0

    async def begin(self):
        site, chance, number = self.site, self.chance, self.monkey.tally["steps"]
        self.monkey.story.append(f"[{self.game} {self.terms}]")
        site.dice.script, site.dice.seed = [], str(chance.random())
        ann, bob, eve = (site.user(f"{name}{number}", group=f"club{number}") for name in ("ann", "bob", "eve"))
        self.players = [ann.dm] if self.alone else [ann, bob]
        for player, setting in itertools.product(self.players, ("Quick play", "Roll for me")):
            if chance.random() < 0.3:
                await player.dm.say("/settings")
                await player.dm.press(setting)
        if self.alone:
            await ann.dm.say(f"/learn {self.game}" if self.terms == "learn" else f"/play {self.game} {self.terms}")
        else:
            await start_match(ann, bob, f"{self.game} {self.terms}")
        # Asked for first, since forced plays may finish the match from one of the endings.
        links = [(user, await site.link(user)) for user in (self.players if self.alone else (ann, bob, eve))]
        # With a clock the game is always near its end, so that there is a countdown to the next.
        if (chance.random() < 0.5 or "blitz" in self.terms) and not self.alone:
            await site.set_position(chance.choice(ENDINGS), (2, 1))
        await self.after_change()
        for user, link in links:
            motion = chance.choice(("reduce", "no-preference"))
            self.tabs.append(await BoardTab(self.monkey, user).open(chance.choice(DEVICES), reduced_motion=motion))
            await self.tabs[-1].go(link)

    def events(self):
        stored, chance = self.stored, self.chance
        awaited = [tab for tab in self.tabs if tab.user.id in stored.players]
        awaited = [tab for tab in awaited if stored.awaits(stored.seat_of(tab.user.id))] or awaited
        return super().events() | {
            "play on": (45, lambda: chance.choice(awaited).act(*["playOn"] * chance.choice((1, 1, 2, 4)))),
            "chat": (8, partial(self._use_the_chat, chance.choice([*awaited, *self.tabs[: len(self.players)]]).user)),
            "wait": (15 if stored.counts_down else 1, self._wait),
        }

    async def _use_the_chat(self, user):
        """A button of the newest board, or of a copy that the user's app has not yet refreshed."""
        self.old_messages = [*self.old_messages[-5:], user.board]
        message = self.chance.choice([user.board] * 8 + self.old_messages)
        if labels := [label for label in message.labels if not any(away in label for away in _CHAT_BUTTONS)]:
            self.monkey.story.append(f"{user.person.name} in the chat: {(label := self.chance.choice(labels))}")
            await user.press(label, message)
            self._chat_has_acted = True
            await self.monkey.after_change()

    async def _wait(self):
        await self.site.wait(self.chance.choice((3, 8, 16) if self.stored.counts_down else (3, 3, 25, 25, 310)))
        await self.monkey.after_change()
        await self.chance.choice(self.tabs).act("pressOffered")

    def note_done(self, match_id, turn, counts):
        self._done_shown.setdefault((match_id, turn), []).append(tuple(map(tuple, counts)))

    async def after_change(self):
        old, new = self.stored, await self._newest()
        by_chat, self._chat_has_acted, self.stored = self._chat_has_acted, False, new
        self.monkey.tally[f"{self.game}: {new.match.game.phase if new.is_live else new.status}"] += 1
        if old and old.counts_down and new.id == old.id and not new.counts_down:
            self.monkey.tally["countdowns"] += 1
        if by_chat or old.id != new.id or old.match.game.phase is not Phase.MOVE or old.lesson:
            return
        events = await queries.events_since(self.site.app.store.db.reader, new, old.events)
        if events and isinstance(events[0], Played):
            played = _counts(old.match.tree.stage_after(events[0].steps)[0], events[0].seat)
            if played not in self._done_shown.get((old.id, old.match.turn), ()):
                self.monkey.find("A play was made that no page showed at its Done.")
        elif new.is_live and new.match.turn == old.match.turn and new.match.game.steps != old.match.game.steps:
            self.monkey.find("A page's unfinished steps have been stored.")

    async def _newest(self):
        """The newest match that has begun."""
        query = "SELECT max(id) FROM matches WHERE rolls > 0"
        return await self.site.stored((await self.site.app.store.db.reader.fetch(query))[0][0])

    async def is_over(self):
        self._steps_since_the_end = self._steps_since_the_end + 1 if self.stored.has_ended else 0
        return self._steps_since_the_end > 20


def match_scenes(chance):
    """For ever. Each round has every game once and every kind of match once, in a new pairing."""
    for_money = [name for name, variant in VARIANTS.items() if variant.has_money_play]
    while True:
        kinds = chance.sample(("", "5", "3 blitz", "3 live", "3 easy", "learn"), len(VARIANTS))
        scenes = [
            *zip(VARIANTS, kinds, strict=True),
            (chance.choice(for_money), chance.choice(("money", "money blitz"))),
        ]
        for game, terms in chance.sample(scenes, len(scenes)):
            yield partial(MatchScene, game=game, terms=terms)
