import asyncio
import shutil
from pathlib import Path
from random import Random
from types import SimpleNamespace

import pytest

from bot.computer import CubeAdvice, Mistake
from bot.computer.judge import Judge
from bot.engine import BACKGAMMON, Beavered, Doubled, Match, Opened, Passed, Played, Refusal, Took
from bot.features.coach.commands.review import REVIEW_PAGE
from bot.features.coach.screens.advice import fits
from bot.features.coach.screens.review import mistake_text, rate_figure, rate_text, slip_pages, summary_text
from bot.features.match.actions import queries
from bot.formats import read_match, read_position, write_match
from bot.i18n.language import language
from bot.i18n.text import plain
from bot.messaging.platform import Outage
from tests.engine.helpers import replay
from tests.formats.samples import INPUTS
from tests.world import World, start_match, tap_at_random

from .helpers import MATCH, judge_of, reviewed, upload


def never_done(world):
    world.computer.review = lambda record, progress: asyncio.Event().wait()


async def stored_files(world):
    return (await world.app.store.db.reader.fetch("SELECT count(*) FROM reviews"))[0][0]


async def test_an_uploaded_match_is_reviewed_across_a_restart_and_then_kept(world, me):
    never_done(world)
    await me.say("/review", upload=upload(MATCH % (2, 22)))
    assert "Reviewing" in me.last.text
    del world.computer.review
    await world.restart()
    summary = await reviewed(me)
    assert (len(me.messages), "⚪ Ann PR " in summary.text) == (1, True)
    assert "Ann 0 : 0 Ben · match to 1 point" in summary.text
    assert ("(too few to judge)" in summary.text, "checker play" in summary.text) == (True, False)
    assert "PR, the performance rating" in summary.text
    assert "Judged by" not in summary.text

    await me.press("Worst errors")
    assert "Played: 6/2\nBest: 8/5 6/5\nEquity lost: 0." in me.last.text
    assert "XGID=" in me.last.text
    await me.say("/review", upload=upload((MATCH % (2, 22)).decode().replace("\n", "\r\n").encode("utf-16")))
    assert (me.last.text, me.last.edits) == (summary.text, 0)


async def test_a_checker_error_has_its_score_candidates_and_reasons_under_one_board(me):
    await me.say("/review", upload=upload(MATCH % (2, 22)))
    await reviewed(me)
    await me.press("⚪ Ann only")
    text = me.last.text
    assert "match to 1 point · score 0 : 0" in text
    assert "It makes" in text
    assert ("1. 8/5 6/5 " in text, "2. " in text, text.count("← played"), text.count("%)")) == (True, True, 1, 0)
    assert ("wins 45." in text, "gammon," in text.partition("Played")[2]) == (True, False)
    assert {(arrow.source, arrow.target) for arrow in me.last.scene.arrows} == {(8, 5), (6, 5)}
    await me.press("Show it as played")
    assert (me.last.text, me.last.scene.sides[0].counts[2], me.last.scene.arrows[-1].kind) == (text, 1, "played")


async def test_a_cube_error_has_three_equities(world, alice, bob):
    await start_match(alice, bob)
    await alice.say("/move 8/5 6/5")
    await bob.press("Double")
    await alice.press("Pass")
    await alice.press("Review")
    await reviewed(alice)
    await alice.press("My errors only")
    assert "Played: pass\nBest: take" in alice.last.text
    assert all(f"{words}: " in alice.last.text for words in ("No double", "Double, take", "Double, pass"))
    await alice.press("Both players")
    await alice.press("▶")
    assert "⚫ Bob" in alice.last.text
    assert "Played: double\nBest: no double, take" in alice.last.text


async def test_against_the_computer_only_my_errors_are_shown_unless_i_ask(world, me):
    await me.say("/play easy 1")
    await me.say("/move 6/2")
    await me.say("/resign")
    await me.press("Concede")
    await me.say("/review")
    assert (await reviewed(me)).labels[:2] == ["Worst errors ▶", "Both players"]
    assert "Computer (easy) beat Alice · conceded at 0 : 0 · match to 1 point" in me.last.text
    await me.press("Worst errors")
    assert "Error 1 of 1\n⚪ Alice" in me.last.text
    await me.press("Both players")
    assert "Error 1 of 2" in me.last.text


def test_each_rate_is_judged_by_its_own_number_of_decisions():
    review = SimpleNamespace(engine=None, last=None, finished=True, mistakes=(), has_pr=True)
    counts = {"decisions": 31, "play_decisions": 30, "cube_decisions": 1, "errors": 0, "blunders": 0}
    review.players = [SimpleNamespace(**counts, loss_per_decision=0.02, play_rate=0.02, cube_rate=0, luck=0)] * 2
    told = plain(summary_text(review, BACKGAMMON, ("Ann", "Ben"), language()))
    assert "checker play: 10.0 (advanced) · cube: 0.0 (too few to judge)" in told


def test_a_word_stands_beside_each_pr():
    variant, t = read_match(MATCH % (2, 22)).start.variant, language()
    told = [rate_text(variant, [pr / 500], t) for pr in (4.9, 4.96, 12.4, 60.8)]
    assert told == ["PR 4.9 (world class)", "PR 5.0 (expert)", "PR 12.4 (advanced)", "PR 60.8 (beginner)"]


@pytest.mark.parametrize(
    ("name", "slip"),
    [
        ("glued-result.mat", None),
        ("omitted-dance.mat", None),
        ("illegal-play.mat", "Game 2, move 1"),
        ("score-slip.mat", "I went by the games"),
        ("jacoby-session.mat", None),
        ("beaver.mat", None),
        ("sgf.sgf", None),
    ],
)
async def test_what_people_bring_is_reviewed_with_each_slip_named(me, name, slip, monkeypatch):
    judge = judge_of(BACKGAMMON)
    hasty = Judge(judge.evaluator, judge.settings._replace(filters=()))  # No figure is read, so it need not look ahead.
    monkeypatch.setattr("tests.features.coach.helpers.judge_of", lambda variant: hasty)
    await me.say("/review", upload=upload((INPUTS / name).read_bytes()))
    text = (await reviewed(me)).text
    assert ("Ilse" in text, "Tomas" in text, "The file has 1 slip." in text) == (True, True, bool(slip))
    assert (slip or "") in text


def test_many_slips_are_paged_and_none_is_left_out():
    pages = slip_pages([Refusal("Game {game} has no score line.", game=game) for game in range(100)], language())
    assert all(map(fits, pages))
    assert sum(plain(page).count("no score line") for page in pages) == 100


async def test_bad_files_and_too_many_are_refused_at_once(world, me, monkeypatch):
    assert "1 MB" in (await me.say("/review", upload=upload(b"", size=2_000_000))).said
    export = (await me.say("/review", upload=upload((INPUTS / "gnubg-text.txt").read_bytes()))).said
    assert "GNU Backgammon's text export" in export
    doubles = "".join(f" Game {n}\n A : {n - 1}     B : 0\n      Wins 1 point\n" for n in range(1, 3000))
    assert "no real match" in (await me.say("/review", upload=upload(b"0 point match\n" + doubles.encode()))).said
    with monkeypatch.context() as patch:
        patch.setattr("bot.features.coach.actions.uploads.MOST_TURNS", 3)
        assert "over 3 turns" in (await me.say("/review", upload=upload(MATCH % (2, 22)))).said
    never_done(world)
    for die in (2, 3, 4):
        await me.say("/review", upload=upload(MATCH % (die, 24 - die)))
    assert "already have 3 reviews" in (await me.say("/review", upload=upload(b"", size=10))).said


async def test_reviews_take_turns_and_a_cancelled_one_makes_way(world, me, bob, monkeypatch):
    monkeypatch.setattr("bot.features.coach.actions.reviews._PROGRESS_SECONDS", 0.02)
    review = world.computer.review

    async def stall_on_twos(record, progress):
        if 2 in record.events[-2].dice:
            await asyncio.Event().wait()
        return await review(record, progress)

    world.computer.review = stall_on_twos
    await me.say("/review", upload=upload(MATCH % (2, 22)))
    await me.say("/review", upload=upload(MATCH % (3, 21)))
    await bob.dm.say("/review", upload=upload(MATCH % (3, 21)))
    await reviewed(bob.dm)
    stalled, behind = me.messages
    assert "0%" in behind.text
    assert "belongs to someone else" in (await bob.at(me.chat).press("Cancel", stalled)).said
    await me.press("Cancel", stalled)
    assert me.messages[0].text == "The review is cancelled."
    assert "no longer waiting" in (await me.press("Cancel", stalled)).said
    await reviewed(me)
    assert await stored_files(world) == 2


async def test_progress_is_shown_again_only_when_it_has_moved(world, me, monkeypatch):
    """Telegram refuses an edit that changes nothing."""
    monkeypatch.setattr("bot.features.coach.actions.reviews._PROGRESS_SECONDS", 0.005)

    async def stall_halfway(record, progress):
        progress(1, 2)
        await asyncio.Event().wait()

    world.computer.review = stall_halfway
    await me.say("/review", upload=upload(MATCH % (2, 22)))
    await world.until(lambda: "50%" in me.last.text)
    await world.settle()
    edits = me.last.edits
    await asyncio.sleep(0.1)
    assert me.last.edits == edits


async def test_failed_sends_never_leave_a_finished_review_at_nought(world, me, monkeypatch):
    monkeypatch.setattr("bot.messaging.chat_queue._LONGEST_BACKOFF", 0.001)
    review, released = world.computer.review, asyncio.Event()

    async def held(record, progress):
        await released.wait()
        return await review(record, progress)

    world.computer.review = held
    await me.say("/review", upload=upload(MATCH % (2, 22)))
    me.platform.faults = [Outage("down")] * 8
    released.set()
    await reviewed(me)
    assert (len(me.messages), me.platform.faults) == (1, [])


async def test_at_the_quota_the_oldest_file_goes_only_with_leave(world, me, monkeypatch):
    monkeypatch.setattr("bot.features.coach.actions.uploads.MOST_KEPT", 1)
    await me.say("/review", upload=upload((MATCH % (2, 22)).replace(b"Ann", b"Old")))
    oldest = await reviewed(me)
    for die in (3, 4):
        await me.say("/review", upload=upload(MATCH % (die, 24 - die)))
        assert "delete the oldest, of Old and Ben?" in me.last.text
    assert await stored_files(world) == 2
    assert "send it again" in (await me.press("Delete it", me.messages[-2])).said
    assert not (await me.press("Worst errors", oldest)).notes
    await me.press("Delete it")
    await world.until(lambda: any("⚪ Ann PR" in message.text for message in me.messages))
    assert await stored_files(world) == 1
    assert "no longer exists" in (await me.press("Worst errors", oldest)).said


@pytest.mark.parametrize(("taps", "told"), [(4, "reaches the position"), (30, "still playing")])
async def test_a_file_of_ones_live_match_is_refused_whatever_its_names(world, alice, bob, carol, taps, told):
    await start_match(alice, bob, "1")
    random = Random(1)
    for _ in range(taps):
        await tap_at_random([alice, bob], random)
    _, text = write_match(await queries.record_of(world.app.store, await world.stored(), ("X", "Y")))
    never_done(world)
    assert told in (await bob.dm.say("/review", upload=upload(text.encode()))).said
    assert not (await carol.dm.say("/review", upload=upload(text.encode()))).notes
    assert not (await bob.dm.say("/review", upload=upload(MATCH % (2, 22)))).notes


@pytest.mark.parametrize(("game", "rate", "suffix"), [("backgammon", "PR", ".mat"), ("nardshir", "loss per", ".txt")])
async def test_a_finished_match_is_reviewed_exported_and_replayed(world, alice, bob, carol, game, rate, suffix):
    await start_match(alice, bob, game)
    assert "no finished match" in (await alice.say("/review")).said
    for _ in range(12):
        await tap_at_random([alice, bob], Random(1))
    await bob.say("/resign")
    await bob.press("Concede")
    assert "not playing" in (await carol.dm.press("Review", alice.board)).said
    await alice.press("Review")
    assert f"⚪ Alice {rate}" in (await reviewed(alice)).text
    await bob.say("/stats")
    assert f"Latest reviews: {rate}" in bob.last.text
    assert ("too few to judge" in bob.last.text) == (rate.strip() == "PR")

    await bob.say("/export")
    file = bob.last.screen.file
    assert (file.name, read_match(file.data).names) == (f"nardbot-1{suffix}", ("Alice", "Bob"))
    await bob.press("Replay")
    assert bob.last.screen.file.data.startswith(b"GIF89a")


async def test_a_review_of_the_first_release_has_reasons_although_it_lacks_candidates(tmp_path, unpainted):
    shutil.copyfile(Path(__file__).parents[2] / "fixtures" / "schema-1.db", tmp_path / "old.db")
    async with World(tmp_path / "old.db") as world:
        ann, told = world.user("ann", "discord", "finished-backgammon"), []
        await ann.say("/review")
        await ann.press(token=REVIEW_PAGE(ann.id, 1, 1, "next"))
        while "▶" in ann.last.labels:
            told.append(ann.last.text)
            await ann.press("▶")
    assert all("Equity lost" in text and "←" not in text for text in told)
    assert any("Why the best? It" in text for text in told)


def test_a_double_that_was_too_good_is_called_so():
    match = read_position(None, (INPUTS / "too-good.txt").read_text("utf-8"))
    mistake = Mistake(0, 1, 9, match, Doubled(match.game.mover), None, 0.8, cube=CubeAdvice(1.8, 3.7, 1.0))
    assert "Played: double\nBest: too good to double, pass" in plain(mistake_text(mistake, "Ann", 1, 1, language()))


def test_a_beaver_is_not_called_a_double():
    match = replay(Match.new(BACKGAMMON, money=True), [Opened((3, 1))])
    match = replay(match, [Played(0, match.tree.plays[0].steps), Doubled(1), Beavered(0)])
    mistake = Mistake(0, 1, 2, match, Passed(1), Took(1), 0.5, cube=CubeAdvice(0.25, 0.5, 1.0))
    told = plain(mistake_text(mistake, "Ann", 1, 1, language()))
    assert "who beavered:\nNo beaver: +0.250\nBeaver, take: +0.500\nBeaver, pass: +1.000" in told


def test_a_rate_of_many_decisions_has_its_word():
    assert rate_figure(BACKGAMMON, 0.1, language()) == "50.0 (beginner)"


async def test_a_match_with_no_play_offers_no_review_and_gets_no_rate(me):
    await me.say("/play easy")
    await me.say("/resign")
    await me.press("Concede")
    assert me.board.labels == ["Rematch"]
    await me.say("/review")
    assert (await reviewed(me)).text.endswith("so there is nothing to judge.")


async def test_a_file_of_no_length_is_a_money_session_even_with_one_game(me):
    sheet = b"0 point match\n\n Game 1\n Ann : 0            Ben : 0\n  1) 31: 8/5 6/5     Doubles => 2\n  2)  Drops\n"
    await me.say("/review", upload=upload(sheet))
    assert "Ann 0 : 1 Ben · money session" in (await reviewed(me)).text
