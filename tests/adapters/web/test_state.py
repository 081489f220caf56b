"""The state as data: what a page is told is what the engine says."""

import json
from random import Random
from types import SimpleNamespace
from unittest import mock

import pytest

from bot.engine import BACKGAMMON, BAR, VARIANTS, PlayTree, parse_position
from bot.features.analysis.commands.analyse import board_name
from bot.features.match.screens.web_parts import MOST_BRANCHES, lookahead
from storage import StorageError

from .sockets import Socket, said

SCATTERED = " ".join(f"{point}:1" for point in range(24, 9, -1)) + " / 22:2"


def stage_after(stages, steps):
    stage = stages[0]
    for step in steps:
        (number,) = (branch[4] for branch in stage if branch[:2] == list(step[:2]))
        stage = stages[number]
    return stage


def acted_out(sides, happening, facing):
    """What the page does with a happening."""
    if "sides" in happening:
        return [list(side["counts"]) for side in happening["sides"]]
    for source, target, _, capture in happening.get("steps", ()):
        own, other = sides[happening["seat"]], sides[1 - happening["seat"]]
        own[source], own[target] = own[source] - 1, own[target] + 1
        if capture == "hit":
            other[facing[target]], other[BAR] = 0, other[BAR] + 1
    return sides


@pytest.mark.parametrize("game", VARIANTS)
async def test_a_game_played_by_its_trees_is_the_game_that_a_watcher_acts_out(site, board, game, monkeypatch):
    monkeypatch.setattr("bot.adapters.web.boards.BURST", 10_000)
    await site.start(game)
    *pages, watcher = [await board(user) for user in (site.ann, site.bob, site.eve)]
    random, sides = Random(game), None
    while (match := (await site.stored()).match).game.result is None:
        page = pages[match.game.to_act]
        if not (await page.catch_up())["move"]:
            await page.press("Roll")
            continue
        made, stages = [], page.state["move"]["tree"]
        while legal := match.tree.next_steps(made):
            assert [branch[:3] for branch in stage_after(stages, made)] == [list(step[:3]) for step in legal]
            made.append(random.choice(legal))
            if any(branch[4] is None for stage in stages for branch in stage):
                await page.order("tree", steps=[step[:2] for step in made])
                stages = page.parts["answer"]["tree"]
        assert await page.order("done", steps=[step[:2] for step in made]) == ""
    final = await watcher.catch_up()
    for happening in watcher.happenings:
        sides = acted_out(sides, happening, VARIANTS[game].facing)
    assert len(watcher.happenings) == final["events"]
    assert sides == [side["counts"] for side in final["board"]["sides"]]


def test_the_worst_double_is_sent_in_small_parts_that_each_hold_a_whole_gesture():
    tree = PlayTree(BACKGAMMON, parse_position(BACKGAMMON, SCATTERED), (1, 1))
    made = []
    for _ in range(4):
        stages, whole = lookahead(tree, made)
        assert not whole
        assert sum(map(len, stages)) < 2 * MOST_BRANCHES
        assert len(json.dumps(stages, separators=(",", ":"))) < 16_000
        for step in tree.next_steps(made):
            route = [*made, step]
            while len(route) < 4:
                stage = stage_after(stages, route)
                assert [branch[0] for branch in stage] == [each.source for each in tree.next_steps(route)]
                route += [each for each in tree.next_steps(route) if each.source == route[-1].target]
        made.append(tree.next_steps(made)[len(made)])


async def test_an_order_is_answered_even_if_the_state_cannot_be_read(site, board, monkeypatch):
    await site.start()
    ann = await board(site.ann)
    with monkeypatch.context() as broken:
        for function in "storage.matches.get", "bot.features.match.actions.deadlines.clock_outage":
            broken.setattr(function, mock.AsyncMock(side_effect=StorageError("silent")))
        assert "could not save" in await ann.order("done", steps=[[8, 5], [6, 5]])
    assert site.errors.pop()


async def test_a_page_that_was_away_is_told_each_happening_once_or_else_the_result_that_it_missed(site, client, board):
    await site.start("5")
    ann = await board(site.ann)
    await ann.order("done", steps=[[8, 5], [6, 5]])
    await site.bob.press("Double")
    await site.ann.press("Pass")
    back = await Socket.open(client, ann.token, seen=ann.state["events"], game=1)
    assert [each["kind"] for each in back.happenings] == ["cube", "said", "ended", "opened"]
    assert said(back.happenings[2]["result"]["headline"]) == "Bob wins"
    assert (await Socket.open(client, ann.token, seen=back.state["events"], game=2)).happenings == []
    for game, kinds in (1, [*["said"] * 3, "ended", "said"]), (2, ["said"] * 5):
        assert [each["kind"] for each in (await Socket.open(client, ann.token, game=game)).happenings] == kinds


async def test_a_page_that_jumps_to_the_present_is_told_only_the_plays_that_it_lacks(site, client, board, monkeypatch):
    monkeypatch.setattr("bot.adapters.web.state_sender._MOST_EVENTS", 1)
    await site.start("5")
    ann = await board(site.ann)
    await ann.order("done", steps=[[8, 5], [6, 5]])
    await site.bob.press("Roll")
    await site.bob.say("/move 24/13")
    [line] = (await Socket.open(client, ann.token, seen=ann.state["events"], game=1)).happenings
    assert line["kind"] == "said" and "Bob rolled 6-5: 24/13" in said(line["words"])


@pytest.mark.parametrize(
    ("game", "position", "move", "rule"),
    [
        ("backgammon", "24:2 13:5 / 6:2", (24, 19), "the other side holds 19"),
        ("backgammon", "bar:1 13:5 / 6:2", (13, 8), "Enter from the bar first."),
        ("backgammon", "13:1 6:2 / 6:2", (6, 0), "Bring all your checkers home"),
        ("backgammon", "13:2 8:2 / 6:2", (13, 12), "does not fit the dice left: 6-5"),
        ("backgammon", "13:2 8:2 / 6:2", (8, 13), "goes backward"),
        ("backgammon", "24:2 13:5 8:2 / 7:2 6:2", (24, None), "the other side holds 18"),
        ("nard", "24:5 13:pinned 8:2 / 24:5 12:1", (13, 8), "is pinned"),
    ],
)
async def test_a_refused_checker_is_told_its_rule(site, board, game, position, move, rule):
    await site.start(game)
    await site.set_position(position, (6, 5))
    assert rule in await (await board(site.ann)).order("why", source=move[0], target=move[1])


async def test_a_lesson_gives_its_goal_before_the_learners_first_roll_is_seen(site, board):
    site.dice.script = [(1, 3)]
    ann = site.ann.dm
    await ann.say("/learn backgammon")
    coach = (await board(ann)).state["coach"]
    (goal,) = map(said, coach["beforeRoll"])
    assert goal.startswith("You are White.")
    assert goal in said(coach["lines"][0])


async def test_a_lessons_hint_puts_the_analysis_board_in_the_menu(site, board):
    async def hint(match, count, asker):
        return SimpleNamespace(plays=[SimpleNamespace(play=match.tree.plays[0])])

    site.computer.hint = hint
    await site.ann.dm.say("/learn backgammon")
    page = await board(site.ann.dm)
    assert "Analysis board" not in [action["label"] for action in page.state["actions"]]
    await page.press("Hint")
    (action,) = (action for action in page.state["actions"] if action["label"] == "Analysis board")
    assert action["place"] == "menu"
    await page.socket.send_json({"id": "t.0", **action["order"]})
    while "answer" not in (message := await page.hear()):
        pass
    assert message["answer"]["study"] == board_name((await site.stored()).match)
