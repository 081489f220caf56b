"""A question's screens: where to ask it, how its group sees it, and a member's verdict."""

from collections.abc import Sequence

from bot.core.tasks import in_thread
from bot.engine import Match
from bot.features.analysis.actions.questions import Group, QuestionRow, Tried
from bot.features.coach.model.positions import position_of
from bot.features.coach.screens.advice import HINT_AT, decision_scene
from bot.features.match.screens.board import board_picture
from bot.features.puzzle.actions.deck import PuzzleRow
from bot.features.puzzle.model import Answered
from bot.features.puzzle.screens import question_text, verdict_text
from bot.formats import write_position
from bot.i18n.language import Language
from bot.i18n.text import Text, bold, joined, lines, user_text
from bot.messaging.appearance import Appearance
from bot.messaging.registry import ButtonType
from bot.messaging.screen import Button, Screen, Tone, in_rows

ASK_IN = ButtonType("ask-in", "wwn", owned=True)
"""The position's code, the group's tag, and the consent to unrate a win."""
OPEN_QUESTION = ButtonType("question", "w")

_LONGEST_LABEL = 60


def groups_screen(player: str, setting: str, groups: Sequence[Group], cancel: Button, t: Language) -> Screen:
    choices = [
        Button(group.name[:_LONGEST_LABEL] or t("In this chat"), ASK_IN(player, setting, group.tag, 0))
        for group in groups
    ]
    text = t.text("Where shall I ask it, in your name? Each member sees the answer once they have tried.")
    return Screen(text, (*in_rows(choices, 2), (cancel,)), private=True)


def heading_text(t: Language) -> Text:
    return joined(bold(t("🧩 A question")))


async def announcement(asked: QuestionRow, asker: str | None, appearance: Appearance) -> Screen:
    """A question as its group sees it."""
    t, match = appearance.t, position_of(asked.setting)
    text = lines(
        joined(heading_text(t), user_text(asker) if asker else None, by=" · "),
        question_text(match, t),
        "",
        t("You see the answer once you have tried, and nobody sees yours."),
    )
    picture = await board_picture(decision_scene(match, appearance, None), match.variant, t)
    return Screen(text, ((Button(t("Answer"), OPEN_QUESTION(asked.code), Tone.MAIN),),), picture)


async def tried_screen(player: str, asked: QuestionRow, match: Match, tried: Tried, appearance: Appearance) -> Screen:
    t = appearance.t
    puzzle = PuzzleRow(0, player, match.variant.name, write_position(match), last_answer=tried.word)
    tally = t("{right} of {all} got it right.", right=tried.right, all=tried.given)
    text = await in_thread(verdict_text, Answered(puzzle, tried.verdict, None), t, match, tally)
    picture = await board_picture(decision_scene(match, appearance, tried.verdict.hint.best), match.variant, t)
    return Screen(text, ((Button(t("Analyse"), HINT_AT(player, asked.setting, 0)),),), picture, private=True)
