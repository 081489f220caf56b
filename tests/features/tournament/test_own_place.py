"""No director or admin escapes a loss, or wins a match, by their own act."""

from collections import Counter
from contextlib import suppress
from random import Random

import pytest

from bot.engine import Refusal
from bot.features.moderation.model import after_void, before_ban
from bot.features.tournament.actions.bans import is_still_in
from bot.features.tournament.model import changes, progress, season
from bot.features.tournament.model.changes import Act, DirectorAction
from bot.features.tournament.model.progress import Verdict
from bot.features.tournament.model.round_robin import struck
from bot.features.tournament.model.standings import standings
from bot.features.tournament.model.stored import StoredTournament
from bot.features.tournament.model.tournament import Format, Out, State
from tests.features.moderation.helpers import admin, ask_to_void, ban
from tests.features.rating.test_results_that_stand import record

from .evening import Evening, told
from .test_leagues import held
from .test_model import begun, driven

pytestmark = pytest.mark.usefixtures("quick_posters")

GIVE_UP = "Confirm, and give up my place"


def played(tournament, choose, most=1000):
    """`choose` picks a pairing's winning seat."""
    for _ in range(most):
        if not tournament.is_running:
            break
        pairing = (tournament.playing or season.to_play(tournament))[0]
        seat, started = choose(pairing), pairing._replace(match_id=pairing.number + 1)
        tournament = driven(progress.with_verdict(tournament, started, Verdict(seat, (3 - 2 * seat, 1 + 2 * seat))))
    return tournament


def ruled(tournament, deed, me, chance):
    players = tuple(map(str, range(len(tournament.entrants))))
    stored = StoredTournament(1, tournament, "", None, None, None, None, 0, players=players)
    pairing = chance.choice(tournament.pairings)
    if chance.randrange(2):
        pairing = chance.choice(tournament.pairings_of(me) or [pairing])
    other = chance.choice(pairing.present)
    if deed == "void":
        if me in pairing.present and pairing.winner != me:
            raise Refusal("An admin's own loss is refused before its tournament is looked at.")
        return after_void(stored, pairing.number + 1, str(me))[1].tournament
    if deed == "ban":
        if other == me:
            raise Refusal("You cannot ban yourself, or change your own ban.")
        after = before_ban(stored, str(other), str(me)).tournament
        return after.with_out(other, Out.LEFT) if is_still_in(after, other) else after
    number = chance.randint(1, 2) if deed == "move" else pairing.number
    return changes.after_act(stored, str(me), Act(DirectorAction(deed), number, other, str(other))).tournament


def own_results(tournament, me):
    """The losses of `me` that count, and the unplayed wins, if they come back where they may."""
    with suppress(Refusal):
        tournament = driven(changes.join(tournament, me))
    gone = struck(tournament) - {me}
    own = [each for each in tournament.pairings_of(me) if len(each.present) == 2]
    lost = {each.number for each in own if each.winner not in (None, me, *gone)}
    return lost, {each.number for each in own if each.winner == me and each.state is not State.PLAYED}


@pytest.mark.parametrize("format", Format)
def test_no_act_spares_its_actor_a_loss_or_wins_them_a_match(format):
    seen = Counter()
    for seed in range(80):
        chance = Random(seed)
        tournament = begun(format, size := chance.randint(5, 8), divisions_asked=2 * (format is Format.LEAGUE))
        tournament, me = played(tournament, lambda _, chance=chance: chance.randrange(2), seed % 5), seed % size
        for leaver in chance.sample([me, *range(size)], seed % 3):
            with suppress(Refusal):
                tournament = driven(changes.leave(tournament, leaver))
        if not tournament.is_running:
            continue
        lost, unplayed = own_results(tournament, me)
        paired = {each.number for each in tournament.pairings}
        for deed in ("drop", "ban", "void", "move", "award", "replay", "add", "extend"):
            with suppress(Refusal):
                after = driven(ruled(tournament, deed, me, chance))
                gave_up = after.entrants[me].out is Out.GAVE_UP
                still_lost, now_unplayed = own_results(after, me)
                assert gave_up or (lost <= still_lost and now_unplayed & paired <= unplayed), (seed, deed)
                assert not (gave_up and after.champion == me), (seed, deed)
                seen[gave_up] += 1
    assert min(seen[True], seen[False]) > 10


def test_putting_a_no_show_through_a_bracket_costs_the_place_and_excusing_one_does_not():
    tournament = begun(Format.KNOCKOUT, 4)
    other = tournament.next_pairing(1)
    tournament = driven(progress.with_verdict(tournament, other, Verdict(0, absent=(1,))))
    stored = StoredTournament(1, tournament, "", None, None, None, None, 0, players=tuple("0123"))
    for kind, out in (DirectorAction.AWARD, Out.GAVE_UP), (DirectorAction.REPLAY, None):
        assert changes.after_act(stored, "0", Act(kind, other.number, 2)).tournament.entrants[0].out is out


def test_emptying_the_other_half_of_a_bracket_costs_the_place_and_one_drop_there_does_not():
    stored = StoredTournament(1, begun(Format.KNOCKOUT, 4), "", None, None, None, None, 0, players=tuple("0123"))
    assert before_ban(stored, "1", "0").tournament.entrants[0].out is Out.GAVE_UP
    for dropped, out in (1, None), (2, Out.GAVE_UP):
        stored = changes.after_act(stored, "0", Act(DirectorAction.DROP, entrant=dropped))
        assert stored.tournament.entrants[0].out is out
        stored = stored.with_tournament(driven(stored.tournament))


def test_a_ban_far_off_in_a_bracket_costs_nothing():
    stored = StoredTournament(1, begun(Format.KNOCKOUT, 8), "", None, None, None, None, 0, players=tuple("01234567"))
    assert before_ban(stored, "1", "0") == stored


async def beaten_by_ben(world, words):
    evening = await Evening(world, 4).start(f"{words} 3 relaxed")
    await report(evening.users[1], admin(evening.director))
    return evening


async def report(winner, loser):
    await winner.say("/report 3-1", other=loser)
    await loser.press("Confirm")


async def assert_is_last_for_good(evening):
    ann, tournament = evening.director, await held(evening.world)
    assert (standings(tournament)[-1].entrant, tournament.entrants[0].out) == (0, Out.GAVE_UP)
    assert told(ann, "Ann has given up their own place")
    with pytest.raises(Refusal, match="gave up"):
        changes.add(tournament, 0)
    assert "gave up your place" in (await ann.press(token="1:t-join:1:poster", message=evening.poster)).said


async def test_dropping_the_winner_costs_the_director_their_place_and_their_match_in_progress(world):
    evening = await beaten_by_ben(world, "round-robin")
    await evening.direct("Drop a player", "Ben")
    assert "withdraws you for good, in last place" in evening.director.last.text
    await evening.director.press(GIVE_UP)
    await assert_is_last_for_good(evening)
    assert (await record(evening.director))[1:] == (0, 2)


async def test_a_sole_admin_can_ban_a_rival_and_leaving_first_does_not_lower_the_price(world):
    evening = await beaten_by_ben(world, "league")
    ann, ben, *_ = evening.users
    await ann.press("Leave", evening.poster)
    await ann.press("Leave the tournament")
    await ann.say("/ban", other=ben)
    await ann.press(GIVE_UP)
    await assert_is_last_for_good(evening)
    assert "banned" in (await ben.say("/play")).said


async def test_voiding_a_banned_rivals_other_win_costs_the_admin_their_place(world):
    evening = await beaten_by_ben(world, "league")
    ann, ben, cat, dan = evening.users
    for loser in cat, dan:
        await report(ben, loser)
    await ban(ann, ben)
    assert 0 in (await held(world)).active
    await ask_to_void(ann, 2)
    await ann.press(GIVE_UP)
    await assert_is_last_for_good(evening)


async def test_a_question_from_before_the_start_costs_no_place(world):
    evening = await Evening(world, 4).open("round-robin")
    ann, ben, *_ = evening.users
    await evening.direct("Drop a player", "Ben")
    drop = ann.last
    await admin(ann).say("/ban", other=ben)
    questions = drop, ann.last
    await ann.press("Start", evening.poster)
    for question in questions:
        await ann.press("Confirm", question)
        assert "It withdraws you for good" in ann.platform.messages[question.id].text
    assert (await held(world)).active == [0, 1, 2, 3]


@pytest.mark.parametrize("words", ["swiss", "knockout"])
async def test_a_director_who_plays_rules_on_others_matches_at_no_cost(world, words):
    evening = await Evening(world, 6).start(words)
    tournament = await held(world)
    other = next(each for each in reversed(tournament.playing) if 0 not in each.present)
    await evening.direct("Drop a player", ("Ann", "Ben", "Cat", "Dan", "Eve")[min(other.present)], "Confirm")
    tournament = await held(world)
    assert (tournament.entrants[0].out, tournament.entrants[min(other.present)].out) == (None, Out.DROPPED)


async def test_a_leagues_director_awards_others_matches_and_extends_the_season_at_no_cost(world):
    evening = await Evening(world, 4).start("league 3")
    await evening.direct("Award a match", "Ben – Cat", "Cat", "Confirm")
    await evening.direct("Extend the time", "Confirm")
    assert 0 in (await held(world)).active


async def test_extending_gives_the_directors_own_match_no_more_time(world):
    evening = await Evening(world, 4).start()
    await evening.direct("Extend the time", "Confirm")
    await evening.wait(180, 120)
    assert await evening.pairs() == ["ben cat"]
