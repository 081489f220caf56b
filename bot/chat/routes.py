"""Which handler serves each command and each button."""

from collections.abc import Awaitable, Callable

from . import tokens
from .ask import Ask
from .handlers import endings, fair, games, help, hint, leaderboard, review, rules, settings, starting, stats, turns
from .ports import Command

COMMAND_HANDLERS: dict[str, Callable[[Ask, Command], Awaitable[None]]] = {
    "play": starting.play,
    "invite": starting.play,
    "join": starting.join,
    "board": games.board,
    "games": games.games,
    "move": turns.move,
    "resign": endings.resign_menu,
    "leaderboard": leaderboard.leaderboard,
    "stats": stats.stats,
    "hint": hint.hint,
    "review": review.review,
    "export": review.export,
    "fair": fair.fair,
    "rules": rules.rules,
    "settings": settings.settings,
    "forget": settings.ask_to_forget,
    "help": help.show_help,
    "start": help.start,
}

BOARD_HANDLERS: dict[tokens.Verb, Callable[..., Awaitable[None]]] = {
    tokens.ROLL: turns.roll,
    tokens.DOUBLE: turns.double,
    tokens.TAKE: turns.take,
    tokens.PASS: turns.drop,
    tokens.PICK: turns.pick,
    tokens.STEP: turns.step,
    tokens.WHOLE: turns.whole_play,
    tokens.UNDO: turns.undo,
    tokens.DONE: turns.done,
    tokens.RETRY: turns.retry_computer,
    tokens.ANSWER: endings.answer_offer,
    tokens.CLAIM: endings.claim,
    tokens.GO_PRIVATE: games.go_private,
    tokens.ACCEPT: starting.accept,
    tokens.TERMS: starting.change_terms,
    tokens.DECLINE: starting.decline,
    tokens.WITHDRAW: starting.withdraw,
}
"""The buttons of a match's own message. The first field of each is the match."""

BUTTON_HANDLERS: dict[tokens.Verb, Callable[..., Awaitable[None]]] = {
    **BOARD_HANDLERS,
    tokens.STAKES: turns.explain_double,
    tokens.REMATCH: starting.rematch,
    tokens.REVIEW: review.review_match,
    tokens.OPEN: help.open_screen,
    tokens.MENU: starting.change_menu,
    tokens.BEGIN: starting.begin,
    tokens.RESIGN: endings.resign,
    tokens.CONCEDE: endings.concede,
    tokens.DISMISS: endings.dismiss,
    tokens.SWITCH: games.switch,
    tokens.CANCEL_ASK: endings.ask_to_cancel,
    tokens.CANCEL: endings.cancel,
    tokens.LADDER: leaderboard.turn_page,
    tokens.STATS: stats.switch_table,
    tokens.RULES: rules.turn_page,
    tokens.SETTING: settings.change,
    tokens.FORGET: settings.forget,
    tokens.REVIEW_PAGE: review.turn_page,
    tokens.ANIMATE: review.animate,
}
