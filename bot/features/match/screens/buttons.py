"""The buttons that move checkers, in a match or a puzzle, and those that choose a match's terms."""

import math
from collections.abc import Callable, Sequence
from itertools import count
from typing import NamedTuple

from bot.core.people import Chat
from bot.engine import SINGLE_GAME, VARIANTS, Match, Refusal, Step, Variant
from bot.engine.errors import N_
from bot.engine.match import check_length, check_money_play
from bot.engine.position import point_name
from bot.engine.referee import current_stage
from bot.features.match.actions.turns import WHOLE_PLAYS
from bot.features.match.model.terms import Terms, all_games, usual_games
from bot.features.match.model.timers import PACES
from bot.i18n.language import Language
from bot.messaging import registry
from bot.messaging.platform import Platforms
from bot.messaging.screen import Button, Keyboard, Tone, in_rows

from .phrases import step_label
from .recap import arrowed

_WIDEST = 5
_COMFORTABLE = 4
_HALF_ROW_LETTERS = 16

_MONEY_FIELD = 999
_FRIENDLY = "f"
_MORE = "more"
"""These follow the pace in a token, each after a dot."""
_USUAL_PACES = ("relaxed", "live")
_GAMES_IN_A_ROW = 3
PACE_NAMES = {"relaxed": N_("Relaxed"), "live": N_("Live"), "clock": N_("Clock"), "blitz": N_("Blitz")}


class MoveTokens(NamedTuple):
    """What each kind of button carries."""

    step: Callable[[Step], str]
    pick: Callable[[int], str]
    whole: Callable[[Sequence[Step]], str]
    undo: Callable[[bool], str]
    """Given whether plays are entered whole."""
    done: str


def move_buttons(
    match: Match,
    picked: int | None,
    tokens: MoveTokens,
    t: Language,
    rows: int,
    *,
    whole_turn: bool = False,
) -> Keyboard:
    """Return the buttons of a turn, in at most this many rows.

    For a `whole_turn`, every step that it could take keeps one place, and those that can be made now stand out.
    """
    made, tree, rows = match.game.steps, match.tree, rows - 1
    whole = len(tree.plays) <= WHOLE_PLAYS
    complete = tree.is_complete(current_stage(match))
    controls = (
        Button(t("Undo"), tokens.undo(whole), enabled=bool(made) or picked is not None),
        Button(t("Done"), tokens.done, Tone.GOOD if complete else Tone.PLAIN, complete),
    )
    if whole:
        plays = [
            Button(t.play(play_label(match, steps)), tokens.whole(steps), Tone.MAIN if steps == made else Tone.PLAIN)
            for steps, _ in tree.plays
        ]
        one_each = len(plays) <= rows and max(len(play.label) for play in plays) > _HALF_ROW_LETTERS
        return (controls, *in_rows(plays, 1 if one_each else 2))

    steps = [step for step in tree.next_steps(made) if picked in (None, step.source)]
    if whole_turn and len(every := _every_step(match) | {step[:2]: step for step in steps}) <= rows * _WIDEST:
        buttons = [
            Button(t.play(step_label(step)), tokens.step(step), Tone.MAIN, step in steps, move)
            for move, step in sorted(every.items(), reverse=True)
        ]
    elif len(steps) <= rows * _WIDEST:
        buttons = [Button(t.play(step_label(step)), tokens.step(step), step=step[:2]) for step in steps]
    else:
        sources = dict.fromkeys(step.source for step in steps)
        buttons = [Button(f"{t.play(point_name(source))} …", tokens.pick(source)) for source in sources]
    needed = math.ceil(len(buttons) / _COMFORTABLE) or 1
    width = math.ceil(len(buttons) / min(needed, rows))
    return (controls, *in_rows(buttons, width or 1))


def _every_step(match: Match) -> dict[tuple[int, int], Step]:
    tree, every = match.tree, dict[tuple[int, int], Step]()
    for stage in tree.stages:
        for step, _ in tree.legal_branches(stage):
            every.setdefault(step[:2], step)
    return every


def play_label(match: Match, steps: Sequence[Step]) -> str:
    """Return a whole play's label, step by step. Four steps would not fit a phone, so a double's go by checker."""
    first, second = match.tree.dice
    return arrowed(steps) if first == second else " ".join(map(step_label, steps))


def ticked(label: str, is_chosen: bool) -> str:
    return f"✓ {label}" if is_chosen else label


def terms_buttons(
    terms: Terms,
    t: Language,
    token: Callable[[str, int, str], str],
    *,
    more: bool = False,
    clocks: bool = True,
    money: bool = True,
    friendly: bool = True,
) -> Keyboard:
    """Return three rows with the usual choices, or with `more` five rows with all. The present ones are ticked.

    `token` makes a button's token from the fields of its terms. `clocks`, `money` and `friendly` say what is allowed.
    """
    numbers = count()

    def leads_to(label: str, chosen: Terms, *, more: bool = more) -> Button:
        game, length, pace = terms_fields(chosen)
        # Several buttons lead to the present terms, and the number keeps their tokens apart.
        return Button(label, token(game, length, f"{pace}{f'.{_MORE}' * more}.{next(numbers)}"))

    def choice(label: str, chosen: Terms) -> Button:
        return leads_to(ticked(label, chosen == terms), chosen)

    games = all_games(t.code) if more else _including(terms.variant, usual_games(t.code))
    lengths = [terms.with_length(length) for length in (SINGLE_GAME, *terms.variant.usual_lengths)]
    if terms.money or (more and money and terms.variant.has_money_play):
        lengths.append(terms.with_length(money=True))
    elif terms not in lengths:
        lengths.append(terms)
    paces = [pace for pace in PACE_NAMES if clocks or not terms._replace(pace=pace).has_clock]
    paces = paces if more else list(dict.fromkeys((*_USUAL_PACES, terms.pace)))
    rows = (
        *in_rows([choice(t(game.title), terms.with_variant(game)) for game in games], _GAMES_IN_A_ROW),
        tuple(choice(_length_label(each, t), each) for each in lengths),
    )
    pace_row = tuple(choice(t(PACE_NAMES[pace]), terms._replace(pace=pace)) for pace in paces)
    if not more:
        return (*rows, (*pace_row, leads_to(t("More"), terms, more=True)))
    stakes = choice(t("Rated"), terms._replace(friendly=False)), choice(t("Friendly"), terms._replace(friendly=True))
    return (*rows, pace_row, (*(stakes if friendly else ()), leads_to(t("Back"), terms, more=False)))


def _including(chosen: Variant, games: list[Variant]) -> list[Variant]:
    """Return the games, with the chosen one in the last place if it is not among them."""
    return games if chosen in games else [*games[:-1], chosen]


def _length_label(terms: Terms, t: Language) -> str:
    return t("To {n}", n=terms.length) if terms.length else t("Money") if terms.money else t("1 game")


def terms_fields(terms: Terms) -> tuple[str, int, str]:
    length = _MONEY_FIELD if terms.money else terms.length
    return terms.variant.name, length, terms.pace + f".{_FRIENDLY}" * terms.friendly


def read_terms(name: str, length: int, pace: str) -> Terms:
    """The terms that `terms_fields` or `terms_buttons` put into a token."""
    variant, money = VARIANTS[registry.one_of(name, VARIANTS)], length == _MONEY_FIELD
    if money:
        check_money_play(variant)
    elif length != SINGLE_GAME:
        check_length(variant, length)
    pace, *marks = pace.split(".")
    return Terms(variant, SINGLE_GAME if money else length, registry.one_of(pace, PACES), _FRIENDLY in marks, money)


def wants_more(pace: str) -> bool:
    """Whether the button with this last field leads to the page of all the choices."""
    return _MORE in pace.split(".")


def require_prompt(terms: Terms, chat: Chat, platforms: Platforms) -> None:
    if terms.has_clock and not platforms.is_prompt(chat):
        raise Refusal("Boards in this group come too slowly for a clock. Choose live, or play in private with /invite.")
