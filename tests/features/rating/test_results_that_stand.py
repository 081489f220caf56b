"""A rating is the sum of the results that stand, and nobody escapes a loss by their own act."""

import re
from collections import Counter, defaultdict
from itertools import takewhile
from random import Random

import pytest

from bot.core.clocks import DAY, MINUTE
from bot.core.people import Chat
from bot.engine import Cube
from bot.features.rating.actions.queries import month_of
from bot.features.rating.actions.taking_back import take_back
from bot.features.tournament.actions import queries
from bot.features.tournament.model.season import to_play
from bot.features.tournament.screens.director import DO
from bot.features.tournament.screens.league import READY
from bot.features.tournament.screens.notices import HERE
from bot.features.tournament.screens.summary import WITHDRAW
from storage import ratings
from storage.ratings import Ladder
from tests.features.moderation.helpers import ban, void
from tests.features.report.at_random import RandomReports
from tests.features.tournament.evening import Evening, insist, told
from tests.features.tournament.seasons import check_tables, lines_of
from tests.world import start_match, win

pytestmark = pytest.mark.usefixtures("quick_posters")

LOUNGE = Chat("discord", "lounge", "club")


@pytest.fixture
async def root(world):
    """An admin, who has chosen the lounge for results."""
    user = world.user("root")
    user.platform.admins.add(user.id)
    await user.at(LOUNGE).say("/club")
    await user.at(LOUNGE).press("Results here")
    return user


def fetch(world, sql):
    return world.app.store.db.reader.fetch(sql)


async def record(user):
    """Their rating, wins and losses."""
    found = await ratings.get_standing(user.world.app.store.db.reader, Ladder("discord:club", "backgammon"), user.id)
    return found and (round(found.score, 1), found.wins, found.losses)


async def tables(world):
    rows = await fetch(world, "SELECT * FROM standings ORDER BY player, community, variant, level, period")
    bands = await fetch(world, "SELECT * FROM bands WHERE players != 0")
    return [[round(each, 6) if isinstance(each, float) else each for each in row] for row in rows], {*map(tuple, bands)}


async def undo(world, match_id):
    done = await world.app.store.run(None, lambda tx: take_back(tx, match_id, Chat("discord", "club", "club")))
    await world.settle()
    return done


async def concede(user):
    """Returns whether the question foretold a rated loss, and whether it was one."""
    await user.say("/resign")
    warned = "will be rated" in user.last.text
    await user.press("Concede")
    return warned, "Rating" in user.board.text


async def test_a_replayed_match_is_rated_once(world, root):
    evening = await Evening(world, 4).start()
    _, ben, cat, _ = evening.users
    await evening.lose(cat)
    once = await record(ben)
    await evening.direct("Replay", "Ben – Cat", by=root)
    assert "The result of Ben – Cat is taken back, with any rating." in root.last.text
    await root.press("Confirm")
    assert (await record(ben), await record(cat)) == (None, None)
    await evening.lose(cat)
    assert await record(ben) == once == (1529.9, 1, 0)


async def test_an_award_corrects_ratings_history_and_the_results_chat_and_says_so(world, root):
    evening = await Evening(world, 4).start()
    _, ben, cat, _ = evening.users
    await evening.lose(cat)
    line = told(root.at(LOUNGE), "🎲 Ben beat Cat")
    await evening.direct("Award", "Ben – Cat", "Cat", "Confirm", by=root)
    assert (await record(ben), await record(cat)) == (None, None)
    assert re.fullmatch(
        "❌ Ben beat Cat.* · taken back: Root awarded the match to Cat", root.platform.messages[line.id].text
    )
    for reader in (root, root.at(LOUNGE)):
        assert told(reader, "↩️ Ben beat Cat").text.endswith("Ratings corrected: Ben 1500 (-29.9), Cat 1500 (+29.9)")
    await ben.say("/history")
    assert "taken back: Root awarded the match to Cat" in ben.last.text


@pytest.mark.parametrize("words", ["", "3", "nard", "tavla 2"])
async def test_taking_back_the_latest_result_leaves_every_table_as_it_was(world, alice, bob, carol, words):
    for loser in (bob, bob):
        await win(alice, loser, words)
        world.now += MINUTE
    before = await tables(world)
    await start_match(carol, alice, words)
    await world.set_position("1:1 / 12:15", (2, 1), cube=Cube(4, 1))
    assert await tables(world) != before
    assert [await undo(world, 3), await undo(world, 3)] == [True, False]
    assert await tables(world) == before


async def test_every_game_of_a_money_session_is_taken_back(world, alice, bob):
    await start_match(alice, bob, "money")
    await world.set_position("1:1 / 12:15", (2, 1))
    for user in (alice, bob):
        await user.press("Next game")
    assert not await undo(world, 1)
    await concede(alice)
    assert (await record(alice))[1:] == (1, 1)
    assert await undo(world, 1)
    assert await tables(world) == ([], set())
    assert "Ratings corrected: Alice 1500" in alice.last.text


async def test_a_past_seasons_result_leaves_that_season_and_its_month(world, root, alice, bob):
    await win(alice, bob)
    await win(alice, bob)
    await root.say("/club")
    await root.press("New season")
    await root.press("Start the new season")
    world.now += 31 * DAY
    await win(bob, alice)
    await bob.say("/forget")
    await bob.press("Delete my data")
    await undo(world, 1)
    found = await fetch(world, "SELECT period, wins, losses FROM standings ORDER BY period")
    assert [*map(tuple, found)] == [("", 0, 1), ("2027-01", 1, 0), ("2027-02", 0, 1), ("season-1", 1, 0)]
    [(graphed,)] = await fetch(world, "SELECT rating FROM results WHERE match_id = 2")
    assert [(pytest.approx(graphed),)] == await fetch(world, "SELECT score FROM standings WHERE period = 'season-1'")


async def test_a_director_who_cancels_concedes_their_own_match_and_no_other(world):
    evening = await Evening(world, 4).start()
    await evening.direct("Cancel the tournament")
    assert "Your own match counts as conceded" in evening.director.last.text
    await evening.director.press("Confirm")
    assert [await record(user) for user in evening.users] == [(1470.1, 0, 1), None, None, (1529.9, 1, 0)]


@pytest.mark.parametrize(("words", "rating"), [("", (1480.0, 0, 1)), ("friendly", None)])
async def test_being_behind_at_the_deadline_is_a_rated_loss(world, root, words, rating):
    evening = await Evening(world, 2).start(f"knockout live {words}")
    ann, ben = evening.users
    for user in evening.users:
        await (await evening.room(user)).press(token=HERE(1))
    mover = 0
    while await evening.live():
        mover ^= 1
        position = "13:5 8:5 / 6:5 5:5" if mover else "6:5 5:5 / 13:5 8:5"
        await world.set_position(position, (2, 1), mover=mover, cube=Cube(2, 0))
        await evening.wait(2 * MINUTE)  # Even turns, or the slower player would lose on time.
    assert "Ann beat Ben · ahead at the deadline" in told(root.at(LOUNGE), "🎲").text
    assert await record(ben) == rating
    await ann.say("/history")
    assert "unrated" not in ann.last.text
    assert (await undo(world, 1), await record(ben)) == (True, None)


async def test_conceding_at_the_opening_is_free_once_a_day_in_all(world, alice, bob, carol):
    await start_match(alice, bob)
    assert await concede(bob) == (False, False)
    await start_match(bob, carol, "nard")
    assert await concede(bob) == (True, True)
    await bob.dm.say("/play easy")
    assert await concede(bob.dm) == (True, True)
    await start_match(alice, bob)
    assert await concede(alice) == (False, False)
    world.now += DAY + 1
    await start_match(alice, bob, "money")
    assert await concede(bob) == (True, True)
    await start_match(alice, bob, "single")
    assert await concede(bob) == (False, False)


async def test_conceding_at_the_opening_is_never_free_in_a_tournament(world):
    evening = await Evening(world, 2).start()
    assert await concede(await evening.room(evening.users[1])) == (True, True)


@pytest.mark.parametrize("words", ["knockout consolation", "swiss 3", "round-robin"])
async def test_ratings_equal_the_results_that_stand_under_any_directors_acts(world, root, words):
    chance = Random(words)
    evening = await Evening(world, 8 if "knockout" in words else 6).start(words)
    store, done = world.app.store, Counter()
    for _ in range(40):
        held = await queries.find(store, 1)
        if held.tournament.has_ended:
            break
        world.now += 1
        deed = chance.choices(["lose", "replay", "award", "drop", "add", "extend"], [9, 9, 5, 0.5, 1, 0.5])[0]
        begun = [each for each in held.tournament.pairings if each.match_id]
        pairing = chance.choices(begun, [8 if each.state == "played" else 1 for each in begun])[0]
        entrant = chance.choice([each for each in pairing.present if each != pairing.winner])
        if deed != "lose":
            by, user = chance.choice([root, root, evening.director]), evening.users[entrant].person.username
            answer = await insist(by, DO(by.id, 1, deed, pairing.number, entrant, user, held.acts))
            done[deed] += not answer.notes
        elif len(live := await evening.live()) > 1:  # The last would end it.
            await evening.lose(chance.choice([each for each in evening.users if each.id in live[0].players]))
        await check_ratings(world)
    await root.press(token=DO(root.id, 1, "cancel", 0, 0, "", (await queries.find(store, 1)).acts))
    await check_ratings(world)
    taken_back = await fetch(world, "SELECT id FROM matches WHERE taken_back")
    assert min(done["replay"], done["award"], len(taken_back)) >= 2
    assert sum(message.text[0] == "❌" for message in root.at(LOUNGE).messages) == len(taken_back)


@pytest.mark.parametrize("words", ["knockout consolation", "swiss 3", "round-robin"])
async def test_ratings_equal_the_results_that_stand_under_voids_and_bans(world, root, words):
    chance = Random(words)
    evening = await Evening(world, 8 if "knockout" in words else 6).start(words)
    voided, banned = set(), {}
    for step in range(100):
        world.now += 1
        if not (live := await evening.live()):
            break
        finished = [match for (match,) in await fetch(world, "SELECT id FROM matches WHERE status = 'finished'")]
        if step in (3, 9):
            user = chance.choice([each for each in evening.users if each.id not in banned])
            await ban(root, user)
            assert await evening.live() == live
            banned[user.id] = (await world.stored()).id
        elif finished and step < 20 and step % 3 == 1:
            match = chance.choice(finished)
            assert bool((await void(root, match)).notes) == (match in voided)
            voided.add(match)
        else:
            await evening.lose(chance.choice([each for each in evening.users if each.id in live[0].players]))
        await check_ratings(world, voided)
    assert ((await queries.find(world.app.store, 1)).tournament.has_ended, len(banned)) == (True, 2)
    assert len(voided) >= 2
    for match, *players in await fetch(world, "SELECT id, player0, player1 FROM matches"):
        assert all(match <= banned.get(player, match) for player in players)


@pytest.mark.parametrize("words", ["knockout consolation", "swiss", "round-robin", "league"])
async def test_ratings_equal_the_results_that_stand_under_reports(world, root, words):
    chance = Random(words)
    evening = await Evening(world, 8 if "knockout" in words else 6).start(f"{words} relaxed single")
    reports, voided = RandomReports(evening, root, chance), set()
    for step in range(30):
        world.now += 1
        held = await queries.find(world.app.store, 1)
        reported = [match for (match,) in await fetch(world, "SELECT id FROM matches WHERE reported")]
        if step == 24:
            await ban(root, chance.choice(evening.users))
        elif reported and step % 6 == 3:
            voided.add(match := chance.choice(reported))
            await void(root, match)
        elif step % 6 == 5 and (settled := [each for each in held.tournament.pairings if each.match_id in reported]):
            pairing, deed = chance.choice(settled), chance.choice(["replay", "award"])
            loser = next(each for each in pairing.present if each != pairing.winner)
            await insist(root, DO(root.id, 1, deed, pairing.number, loser, "", held.acts))
        elif step % 9 == 0 and len(live := await evening.live()) > 1:
            await evening.lose(chance.choice([each for each in evening.users if each.id in live[0].players]))
        else:
            await reports.step()
        await check_ratings(world, voided, reports.agreed)
    assert {"pending agreed", "pending ruled", "ruled agreed"} <= {*reports.done}
    assert await fetch(world, "SELECT id FROM matches WHERE reported AND taken_back")


@pytest.mark.parametrize("seed", range(2))
async def test_whatever_happens_in_a_season_its_table_and_the_ratings_equal_a_recount(world, root, seed):
    chance = Random(seed)
    evening = await Evening(world, 9).start("league 2 divisions 1 week")
    store, reports, done = world.app.store, RandomReports(evening, root, chance), Counter()
    deeds = ["play"] * 5 + ["report"] * 7 + ["void", "award", "replay"] * 2 + ["leave", "drop", "add", "ban"]
    for deed in ["move", "play", "play", "play", *chance.sample(deeds, len(deeds))]:
        world.now += 1
        held = await queries.find(store, 1)
        if held.tournament.has_ended:
            break
        begun = [each for each in held.tournament.pairings if each.match_id]
        pairing = chance.choice(begun if deed in ("void", "replay") and begun else to_play(held.tournament))
        (first, user), (second, other) = ((each, evening.users[each]) for each in chance.sample(pairing.present, 2))
        await root.say("/help")  # A menu's button cannot be pressed on a picture.
        if deed == "play":
            await user.press(token=READY(user.id, 1, second))
            await root.say("/help")
            await other.press(token=READY(other.id, 1, first))
            if await evening.live():
                await evening.lose(user)
        elif deed == "report":
            await reports.step()
        elif deed == "void":
            await void(root, pairing.match_id or 1)
        elif deed == "ban":
            await ban(root, user)
        elif deed == "leave":
            await insist(user, WITHDRAW(user.id, 1))
        else:
            out = [evening.users[each] for each in held.tournament.seeded if each not in held.tournament.active]
            number = 3 - held.tournament.entrants[first].division if deed == "move" else pairing.number
            await insist(root, DO(root.id, 1, deed, number, first, (*out, user)[0].person.username, held.acts))
        done[deed] += (await queries.find(store, 1)).version > held.version
        await check_ratings(world, agreed=reports.agreed)
    await world.wait(4 * DAY)
    await world.wait(3 * DAY)
    await check_ratings(world, agreed=reports.agreed)
    await check_season_by_its_matches(world, (await queries.find(store, 1)).tournament)
    assert {*+done} >= {"play", "report", "void", "award", "replay", "drop", "ban", "move"}


async def check_season_by_its_matches(world, tournament):
    """A table's played matches are the finished ones that were not taken back, with the winners that they show."""
    assert tournament.stage == "finished"
    players = (await queries.find(world.app.store, 1)).players
    stood = "SELECT id FROM matches JOIN tournament_matches USING (id) WHERE status = 'finished' AND NOT taken_back"
    results = {}
    for stored in [await world.stored(match) for (match,) in await fetch(world, stood)]:
        pair = [*map(players.index, stored.players)]
        assert frozenset(pair) not in results, "two results of one pair stand"
        results[frozenset(pair)] = (*pair, pair[stored.match.winner], True)
    unplayed = [each for each in tournament.pairings if frozenset(each.present) not in results]
    withdrawn = {*tournament.seeded} - {*tournament.active}
    struck = withdrawn & {entrant for each in unplayed if each.winner is None for entrant in each.present}
    results = [*results.values(), *((*each.present, each.winner, False) for each in unplayed)]
    check_tables(lines_of(tournament), results, withdrawn, struck)


async def check_ratings(world, voided=frozenset(), agreed=frozenset()):
    """The rated matches are the finished ones on which the tournament rests, and each table recounts from them.

    Of the reported ones, in the tournament or not, they are only those that both players `agreed` to.
    """
    pairings = (await queries.find(world.app.store, 1)).tournament.pairings
    finished = {match for (match,) in await fetch(world, "SELECT id FROM matches WHERE status = 'finished'")}
    limited = {match for (match,) in await fetch(world, "SELECT id FROM matches WHERE remark LIKE 'pair-%'")}
    reported = dict(map(tuple, await fetch(world, "SELECT id, origin FROM matches WHERE reported")))
    counted = {each.match_id for each in pairings if not each.awarded}
    counted |= {match for match, origin in reported.items() if origin != "arranged"}
    standing = counted & finished - limited - voided - (reported.keys() - agreed)
    rows = await fetch(world, "SELECT match_id, player, won, change, rating FROM results ORDER BY at DESC")
    assert Counter(row[0] for row in rows) == dict.fromkeys(standing, 2)
    by_player, expected = defaultdict(list), {}
    for match, player, *result in rows:
        by_player[player].append([*result, match in reported])
    for player, results in by_player.items():
        won, gain = [bool(each[0]) for each in results], sum(each[1] for each in results)
        streak = len([*takewhile(won[0].__eq__, won)]) * (1 if won[0] else -1)
        assert results[0][2] == pytest.approx(1500 + gain)
        counts = [won.count(True), won.count(False), streak, sum(each[3] for each in results)]
        for period, start in (("", 1500), (month_of(world.now), 0)):
            expected[player, period] = pytest.approx([start + gain, *counts])
    found = await fetch(world, "SELECT player, period, score, wins, losses, streak, reported FROM standings")
    assert {(player, period): line for player, period, *line in found} == expected
