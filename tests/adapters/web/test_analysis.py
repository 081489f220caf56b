"""The analysis board: what its server answers, and one visit in a real Chromium."""

import asyncio
import json
import re

import pytest
from playwright.async_api import expect

from bot.adapters.web.analysis.setups import Setup
from bot.computer import Chances, CubeAdvice, Hint, Prospects, RankedPlay, Rollout
from bot.engine import VARIANTS, Phase, Played
from bot.features.match.actions import sign_ins
from bot.formats import read_position, write_position
from tests.patience import PATIENCE
from tests.world import SimpleComputer

from .browser import browser, pages  # noqa: F401
from .hands import SMALL_PHONE
from .site import Site
from .test_study import said

RACE = "6:5 5:5 4:5 / 6:5 5:5 4:5"
CUT_OFF = 'data:{"progress":{"share":0.1}}\n\n'
COUNT_VERDICTS = """{
    const pane = document.querySelector(".verdict");
    window.shown = 0;
    new MutationObserver(() => (window.shown += pane.querySelectorAll("h2").length)).observe(pane, { childList: true });
}"""


class Guesser(SimpleComputer):
    """Ranks plays as the rules list them. Its hints wait while `thinking` is clear, and its rollouts never end."""

    def __init__(self):
        super().__init__()
        self.asked, self.rolling, self.thinking = [], 0, asyncio.Event()
        self.thinking.set()

    async def hint(self, match, count=5, asker=""):
        self.asked.append(match)
        await self.thinking.wait()
        worth = [Prospects(0.25 - place / 20, Chances(0.6), 0.6) for place in range(count)]
        if match.game.phase is not Phase.MOVE:
            return Hint(None, worth[0], cube=CubeAdvice(0.25, -0.1, 1) if match.may_double else None, depth=2)
        plays = tuple(map(RankedPlay, match.tree.plays, worth))
        return Hint(Played(match.game.mover, plays[0].play.steps), worth[0], plays, depth=2)

    async def roll_out(self, match, trials=360, asker=""):
        self.rolling += 1
        try:
            hint = await self.hint(match)
            errors = (0.012,) * (len(hint.plays) or 2)
            yield Rollout(trials, 36, False, hint, 0.012, errors, errors)
            await asyncio.Event().wait()
        finally:
            self.rolling -= 1


@pytest.fixture
async def site(tmp_path, unpainted):
    site = Site(tmp_path / "nardbot.db")
    site.computer = Guesser()
    async with site:
        yield site


def setup_of(text):
    return Setup.of(read_position(None, text)).model_dump(mode="json")


@pytest.fixture
async def request_body(site):
    return {"token": await sign_ins.new_token(site.app.store, site.ann.person.id, "en", 0), "name": "analyse"}


@pytest.fixture
def ask(client, request_body):
    async def answer(**body):
        async with client.post("/study", json=request_body | body) as response:
            return await response.json() if response.ok else response.status

    return answer


async def test_every_games_start_is_judged_with_its_depth_and_arrows(ask):
    games = (await ask())["analysis"]["games"]
    assert games.keys() == VARIANTS.keys()
    for name, rules in games.items():
        answer = await ask(do="judge", setup=rules["start"] | {"mover": 1})
        assert read_position(None, answer["id"]).variant.name == name
        assert "2 rolls ahead" in said(answer["verdict"]["depth"])
        best = answer["verdict"]["candidates"][0]
        assert sum(arrow["source"] - arrow["target"] for arrow in best["arrows"] if arrow["seat"] == 1) == 4


@pytest.mark.parametrize(
    "text",
    [
        "nard 24:10 18:pinned 13:2 9:2 / 24:10 16:pinned 12:3 7:1 6-5 match=31 score=4-20",
        "XGID=-b----E-C---eE---c-e----B-:1:-1:-1:D:2:4:0:7:10",
        "XGID=-b----E-C---eE---c-e----B-:0:0:1:00:0:0:3:0:10",
    ],
)
async def test_a_pasted_position_keeps_its_id(ask, text):
    pasted = await ask(do="paste", text=text, setup=setup_of(RACE))
    assert (await ask(do="judge", setup=pasted["setup"]))["id"] == text


async def test_a_paste_is_of_the_game_on_the_board_unless_it_names_one_and_its_other_words_are_named(ask):
    tavla = setup_of(f"tavla {RACE}")
    assert (await ask(do="paste", text=RACE, setup=tavla))["setup"]["variant"] == "tavla"
    pasted = await ask(do="paste", text="4HPwATDgc/ABMA quickly", setup=tavla)
    assert (pasted["setup"]["variant"], "quickly" in said(pasted["note"])) == ("backgammon", True)
    assert "damaged" in said((await ask(do="paste", text="XGID=-b--", setup=tavla))["refusal"])


async def test_an_impossible_position_is_refused_by_its_point_and_reaches_no_engine(site, ask):
    shared = setup_of("nard 19:3 6:5 / 6:5") | {"variant": "backgammon"}
    answer = await ask(do="judge", setup=shared)
    assert (answer["point"], "point 19" in said(answer["refusal"])) == (19, True)
    crowded = setup_of(RACE)
    crowded["sides"][1]["counts"][3] = 2
    for setup, cause in (
        (crowded, "not 17"),
        (setup_of(RACE) | {"length": 3, "score": [3, 0]}, "already ended"),
        (setup_of(f"tavla {RACE}") | {"phase": "doubled"}, "without the cube"),
        (setup_of(RACE) | {"phase": "move"}, "out of date"),
        (setup_of(RACE) | {"variant": "chess"}, "out of date"),
        (setup_of("6:1 / -"), "needs a checker"),
        (setup_of("nard 24:pinned 1:2 / 24:pinned 1:2"), "is drawn"),
        (setup_of("bar:1 6:2 5:2 4:2 3:2 2:2 1:2 / bar:1 6:2 5:2 4:2 3:2 2:2 1:2"), "neither side can ever move"),
    ):
        for verb in "judge", "roll-out":
            assert cause in said((await ask(do=verb, setup=setup))["refusal"])
    assert await ask(do="judge", setup=setup_of(RACE) | {"dice": [7, 1]}) == 400
    assert await ask(do="judge") == 400
    assert not site.computer.asked


async def test_a_live_match_is_guarded(site, ask):
    await site.start()
    live = setup_of(write_position((await site.stored()).match))
    for verb in "judge", "roll-out":
        assert "in your match with" in said((await ask(do=verb, setup=live))["refusal"])
    assert not site.computer.asked


async def test_a_win_against_the_computer_is_unrated_only_by_consent(site, ask):
    await site.ann.dm.say("/play easy")
    live = setup_of(write_position((await site.stored()).match))
    question = (await ask(do="judge", setup=live))["question"]
    assert not (await site.stored()).hinted
    assert "verdict" in await ask(do="judge", setup=live, consent=question["consent"])
    assert (await site.stored()).hinted


async def test_a_guest_gets_no_engine(site, ask):
    guest = await sign_ins.new_token(site.app.store, "guest:1", "en", 0)
    for verb in "open", "judge", "roll-out":
        assert "A guest can only" in said((await ask(do=verb, setup=setup_of(RACE), token=guest))["refusal"])


async def test_a_rollout_sends_its_figures_and_ends_when_the_page_hangs_up(site, client, request_body):
    async with client.post("/study", json=request_body | {"do": "roll-out", "setup": setup_of(RACE)}) as response:
        part = json.loads((await response.content.readline()).removeprefix(b"data:"))
        assert part["progress"] == {"share": 0.1}
        assert [each["error"] for each in part["verdict"]["candidates"]] == ["0.012", "0.012", ""]
        response.close()
    await site.until(lambda: not site.computer.rolling, PATIENCE)


@pytest.mark.asyncio(loop_scope="module")
async def test_a_position_is_set_up_on_a_small_phone_and_played_on(tmp_path, unpainted, browser):  # noqa: F811
    site = Site(tmp_path / "nardbot.db")
    site.computer = Guesser()
    async with site, pages(browser, (site.origin, "data:")) as opened:
        link = re.search(r"http\S+", (await site.ann.dm.say("/home")).said)[0]
        hands = await opened(link, SMALL_PHONE)
        page, verdict, computer = hands.page, hands.page.locator(".verdict"), site.computer
        await expect(hands.button("Analysis board")).to_be_attached()
        assert not await page.evaluate("performance.getEntries().some(({name}) => name.includes('/analysis/'))")

        async def tap(*points):
            for point in points:
                await hands.tap_at(*await hands.spot(point))

        await hands.press("Analysis board")
        await expect(page.locator(".board .arrow")).to_have_count(2)
        rows = page.locator(".candidate")
        await rows.nth(1).dispatch_event("pointerenter", {"pointerType": "mouse"})
        await expect(rows.first).to_have_class(re.compile("drawn"))
        for event, lit in ("pointermove", 1), ("pointerleave", 0):
            await rows.nth(1).dispatch_event(event, {"pointerType": "mouse"})
            await expect(page.locator(".drawn")).to_have_text([await rows.nth(lit).text_content()])
        await tap(8, 19)
        await expect(verdict).to_contain_text("Both colours stand on point 19")
        await hands.press("Undo")

        # An answer that comes for an earlier position is never shown.
        computer.thinking.clear()
        await page.get_by_label("Dice").select_option("6-5")
        await site.until(lambda: computer.asked[-1].game.dice == (6, 5), PATIENCE)
        await page.get_by_label("Game", exact=True).select_option("nard")
        await hands.press("Set-up")
        await hands.press("Clear")
        await tap(24, 24, 9)
        await hands.press("Add black checkers")
        await tap(9, 3)
        await hands.press("Best plays")
        await page.evaluate(COUNT_VERDICTS)
        computer.thinking.set()
        await expect(verdict).to_contain_text("Best plays for 6-5")
        assert await page.evaluate("shown") == 1
        assert write_position(computer.asked[-1]) == "nard 24:2 9:pinned / 22:1 16:1 6-5"

        await hands.board.focus()
        for key in "ArrowRight", "3":
            await page.keyboard.press(key)
        under_cursor = page.get_by_role("status").filter(has_text=re.compile(r"^\w+: 3 on \d+$"))
        await expect(under_cursor).to_have_count(1)
        await hands.board.blur()
        await expect(under_cursor).to_have_count(0)
        await page.reload()
        await hands.press("Roll out")
        await expect(verdict).to_contain_text("± 0.012")
        await expect(page.locator(".rolling")).to_have_text("Rolling out…10%")
        position = write_position(computer.asked[-1])
        assert position == "nard 24:2 9:pinned / 22:1 16:1 14:3 6-5"
        await hands.button("Cancel").press("Enter")  # A tap so soon would count as half of a double tap.
        await site.until(lambda: not computer.rolling, PATIENCE)
        await expect(page.get_by_text("The rollout is cancelled.")).to_be_visible()

        await page.route(
            "**/study", lambda route: route.fulfill(body=CUT_OFF, content_type="text/event-stream"), times=1
        )
        await hands.button("Roll out").press("Enter")
        await expect(page.locator(":modal").last).to_contain_text("The rollout has stopped. The bot cannot be reached")
        await page.keyboard.press("Escape")

        await hands.press("Play on from here")
        await hands.settled()
        await expect(page.get_by_text("from a set position")).to_be_attached()
        assert write_position((await site.stored()).match) == position
        await page.go_back()
        await expect(page.locator(".analysis .captive")).to_have_count(1)

        # Back from a board that lies over a match takes the board's own dialog with it.
        await page.go_forward()
        await hands.settled()
        await page.evaluate("history.pushState({ ...history.state, study: { name: 'analyse', opener: {} } }, '')")
        await page.reload()
        await page.evaluate("void (navigator.clipboard.writeText = Promise.reject.bind(Promise))")
        await hands.press("Copy ID")
        await expect(page.locator(":modal")).to_have_count(2)
        await page.go_back()
        await expect(page.locator(":modal")).to_have_count(0)
