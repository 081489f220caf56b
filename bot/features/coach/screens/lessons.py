"""What the coach says in a guided game, the menu of /learn, and the pages of /rules."""

from dataclasses import replace

from bot.engine import SINGLE_GAME, VARIANTS, Ending, Game, Match, Phase, Variant, parse_play, parse_position
from bot.engine.errors import N_
from bot.engine.position import HOME
from bot.engine.referee import with_game
from bot.engine.variant import Contact, DiceUse, RulesPage
from bot.features.match.model.lesson import Advice, Check, Topic
from bot.features.match.model.terms import all_games
from bot.features.match.screens.board import board_picture
from bot.features.match.screens.coach_lines import lesson_texts
from bot.features.match.screens.phrases import colour
from bot.features.match.screens.recap import arrowed
from bot.features.match.screens.scenes import ShownGame, position_scene, with_arrows, with_marks
from bot.i18n.language import Language
from bot.i18n.text import Text, bold, joined, lines
from bot.messaging.appearance import Appearance
from bot.messaging.registry import ButtonType
from bot.messaging.screen import Button, Screen, Tone, in_rows
from renderer import Scene

_TIPS = {
    Topic.BAR: N_(
        "You were hit, so that checker starts again from the bar. It enters on 24 with a 1, on 23 with a 2, and so "
        "on, and nothing else moves until it has."
    ),
    Topic.CAPTIVE: N_(
        "A checker of yours is pinned. It cannot move, and its point is closed to you, until the last captor leaves."
    ),
    Topic.HEAD: N_(
        "Only one checker may leave the head, point 24, in a turn. On the very first turn, 3-3, 4-4 and 6-6 let two."
    ),
    Topic.WALL: N_(
        "Six points in a row cannot be jumped. You may not hold such a wall, even in the middle of a turn, while all "
        "15 enemy checkers are behind it."
    ),
    Topic.HIT_AND_RUN: N_(
        "No hit-and-run: a checker that hits in your home stays there for the turn, unless another joins it."
    ),
    Topic.BEARING_OFF: N_(
        "With all your checkers home, you bear off: a die takes one off the point of that number, and a higher die "
        "takes the rearmost. The first with all 15 off wins."
    ),
    Topic.FORCED: N_("When a roll of yours can be played in only one way, or not at all, I play it for you."),
    Topic.SHARED: N_("Three or more enemy checkers do not close a point: you may land there and share it."),
    Topic.COMING_HOME: N_("Bring the rest home, to points 1 to 6. Nothing can be borne off until all 15 are there."),
}
_CLOSED = {
    Contact.HIT: N_("Two or more enemy checkers close a point, so you cannot land there. Two of yours close one too."),
    Contact.PIN: N_(
        "Exactly two enemy checkers close a point, so you cannot land there, but three or more do not. Two of yours "
        "close one too."
    ),
    Contact.BLOCK: N_(
        "Nothing is hit here: even one checker closes its point to the other side. Take points in your opponent's way."
    ),
}
_PART_OF_A_ROLL = {
    DiceUse.MOST_THEN_HIGHER: N_(
        "You must play as many dice as you can, and the rest are lost. If either can be played but not both, it is the "
        "higher."
    ),
    DiceUse.MOST: N_("You must play both dice if you can. If either can be played but not both, you choose."),
    DiceUse.ALL_OR_NOTHING: N_("You must play the whole roll. If you cannot, you play none of it."),
}

LEARN = ButtonType("learn", "wn", owned=True)
"""The game, and 0. On a message that is already posted, that can be a match which is given up for it."""

RULES = ButtonType("rules", "wnw", owned=True)


@lesson_texts.add()
def coach_lines(shown_game: ShownGame, on_web: bool) -> list[Text]:
    """What the coach says at the learner's turn or the game's end. On the web board it has a box of its own."""
    t, lesson, variant = shown_game.t, shown_game.stored.lesson, shown_game.snapshot.match.variant
    if lesson is None or lesson.check is Check.PENDING:
        return []
    if result := shown_game.snapshot.match.game.result:
        larger = result.ending is Ending.BORNE_OFF and result.value > 1
        return [
            *([t.text("The loser had borne off nothing, so the win counts for more.")] if larger else []),
            t.text("🎓 This game was for learning, so it is unrated. /play starts a real one, and /puzzle trains you."),
            *([t.text("Real games add the doubling cube. See /rules.")] if variant.has_cube else []),
        ]
    if not shown_game.in_play:
        return []
    tips = [joined(t(_tip(topic, variant, on_web))) for topic in lesson.teaching]
    if lesson.advice:
        doubt = t("Wait: that play gives away a lot.") if lesson.check else None
        # A caption has no room for both, and has shown the rules already. The web board may have been hiding them.
        tips = [joined(doubt, _better(lesson.advice, shown_game)), *(tips if on_web else ())]
    if on_web:
        return [joined("•", line) for line in tips] if len(tips) > 1 else tips or [t.text("If unsure, press Hint.")]
    return [joined("🎓", line) for line in tips]


def _better(advice: Advice, shown_game: ShownGame) -> Text:
    """The best play, and why it beats the learner's."""
    t = shown_game.t
    reasons = " ".join(t(template, **values) for template, values in advice.reasons)
    why = t("Why the best, and not {play}? {reasons}", play=t.play(arrowed(advice.rival)), reasons=reasons)
    return joined(t.text("The best play is {play}.", play=bold(t.play(arrowed(advice.best)))), why if reasons else None)


def _tip(topic: Topic, variant: Variant, on_web: bool) -> str:
    """The untranslated tip on a topic, as it applies to this variant."""
    pins = variant.contact is Contact.PIN
    match topic:
        case Topic.GOAL if variant.same_way:
            return N_(
                "You are White. Bring all 15 checkers from 24 round to your home, points 1 to 6, and take them off "
                "first. Black goes the same way round: from 12 down to 1, then from 24 to its home, 18 to 13."
            )
        case Topic.GOAL:
            return N_(
                "You are White. Move from 24 toward 1, bring all 15 checkers to your home, points 1 to 6, and take "
                "them off first. Black comes the other way."
            )
        case Topic.DICE if on_web:
            return N_("Each die moves one checker that many points. Drag or tap a marked checker, then press Done.")
        case Topic.DICE:
            return N_(
                "Each die moves one checker that many points. A button names a move: 24→20 is a 4. Play the dice, "
                "then press Done."
            )
        case Topic.DOUBLE if variant.double_steps == 2:
            return N_("In this game a double is an ordinary roll: each die is played once.")
        case Topic.DOUBLE:
            return N_("A double is played four times, by one checker or by several.")
        case Topic.CAPTURE if pins:
            return N_("You can pin: land on a lone enemy checker, marked *, and it cannot move until you leave.")
        case Topic.CAPTURE:
            return N_("You can hit: land on a lone enemy checker, marked *, and it goes to the bar to start again.")
        case Topic.BLOT if pins:
            return N_(
                "An enemy can land on a checker that stands alone, and pin it: it cannot move until the enemy leaves. "
                "Two together are safe."
            )
        case Topic.BLOT:
            return N_("A checker that stands alone is a blot, and can be hit. Two together are safe.")
        case Topic.GAMMON if variant.scoring.backgammon:
            return N_(
                "Black is bearing off. Get one checker off before Black finishes: in a real game, to lose with none "
                "off is a gammon, which counts double."
            )
        case Topic.GAMMON:
            return N_(
                "Black is bearing off. Get one checker off before Black finishes: in a real game, to lose with none "
                "off is a mars, which counts double."
            )
        case Topic.CLOSED:
            return _CLOSED[variant.contact]
        case Topic.PART_OF_A_ROLL:
            return _PART_OF_A_ROLL[variant.dice_use]
    return _TIPS[topic]


def page_scene(variant: Variant, page: RulesPage, appearance: Appearance) -> Scene:
    """The board that illustrates a page of the rules."""
    position = parse_position(variant, page.position) if page.position else variant.start
    game = Game(position, 0, Phase.MOVE if page.dice else Phase.ROLL, page.dice)
    match = Match(replace(variant, limits=()) if page.banned else variant, SINGLE_GAME, game)
    steps = parse_play(match.tree, page.play).steps if page.play else ()
    names = colour(0, appearance.t), colour(1, appearance.t)
    if page.banned:
        made = position_scene(with_game(match, steps=steps), appearance, names, viewer=0)
        return replace(with_arrows(made, 0, steps, "played"), dice=(), banner=appearance.t("Not allowed"))
    scene = position_scene(match, appearance, names, viewer=0)
    if page.marks_home:
        return replace(scene, landings=frozenset(range(1, HOME + 1)))
    return with_arrows(scene, 0, steps, "hint") if steps else with_marks(scene, match)


def learn_menu(player: str, t: Language) -> Screen:
    text = lines(
        bold(t("🎓 Which game would you like to learn?")),
        t("You play the computer, unrated, and I explain each rule when it first matters."),
        "",
        *(joined(bold(f"{t(variant.title)}:"), t(variant.summary)) for variant in all_games(t.code)),
    )
    buttons = [Button(t(variant.title), LEARN(player, variant.name, 0)) for variant in all_games(t.code)]
    return Screen(text, in_rows(buttons, 2), private=True)


async def rules_screen(player: str, variant: Variant, number: int, appearance: Appearance) -> Screen:
    """A page of a game's rules, counted from 0. The last is followed by the first."""
    t, pages = appearance.t, len(variant.pages)
    number %= pages
    page = variant.pages[number]
    scene = replace(page_scene(variant, page, appearance), note=f"{number + 1} / {pages}")
    others = [Button(t(v.title), RULES(player, v.name, 0, "game")) for v in VARIANTS.values() if v is not variant]
    rows = (
        (
            Button("◀", RULES(player, variant.name, (number - 1) % pages, "back")),
            Button("▶", RULES(player, variant.name, number + 1, "next"), Tone.MAIN),
        ),
        (Button(t("🎓 Learn it by playing"), LEARN(player, variant.name, 0)),),
        *in_rows(others, 3),
    )
    text = lines(bold(f"{t(variant.title)}: {t(page.title)}"), t(page.text))
    return Screen(text, rows, await board_picture(scene, variant, t))
