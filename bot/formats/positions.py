"""A position as someone pastes it, and as the bot prints it for pasting back."""

import re
from dataclasses import replace

from bot.engine import BACKGAMMON, Dice, Illegal, Match, Phase, Unreadable, Variant, parse_dice, parse_position
from bot.engine.typed import plain

from .decoding import COLOUR_CODE
from .finding import Found, damaged_gnu_id, find_id
from .gnu_id import read_gnu_id
from .position_words import Words, match_at, sort_words, write_with_words
from .xgid import write_xgid

_LONGEST_PASTE = 50_000
_LONGEST_TEXT = 1000
_SIDES = re.compile(r":(?:[0-9]+|pinned)[\s,]*/\s*(?:-|\w+:\w)|-\s*/\s*\w+:\w", re.IGNORECASE)
_PROSE = re.compile(r"(?<![\w:])[^\W\d]{2,}(?![\w:])")
_LIKE_A_GNU_ID = re.compile(r"([A-Za-z0-9+/]{8,})(:\S*)?")
# Phones turn two hyphens into a dash as they are typed.
_TYPOGRAPHY = str.maketrans({"—": "--", "–": "-", "−": "-"} | dict.fromkeys("`\"'“”«»", " "))
_ODD_SPACE = re.compile(r"[^\S\n]")


def has_ids(variant: Variant) -> bool:
    """Whether XGIDs and GNU IDs describe this game's positions."""
    return variant is BACKGAMMON


def write_position(match: Match) -> str:
    """One line from which `read_position` knows the game, the dice, the cube and the score. Backgammon's is an XGID."""
    return write_xgid(match) if has_ids(match.variant) else write_with_words(match)


def is_position(text: str) -> bool:
    """Whether a message holds an ID or position text, sound or not, and so is no ordinary talk."""
    text = _tidy(text[:_LONGEST_PASTE])
    return bool(find_id(text) or _SIDES.search(text))


def read_position(variant: Variant | None, text: str, dice: Dice | None = None) -> Match:
    """A match at this position, with the mover about to roll or, given dice, to play them.

    The text is position text, or holds an XGID or a GNU ID anywhere in it. The game and the dice may be words beside
    either, in any language. With no game named anywhere, it is backgammon.

    Position text alone is a single game with seat 0 to move and the cube in the middle. An ID brings its own mover,
    cube, score, rules and dice. Dice beside it, and above all `dice`, replace its own and take back a double on offer.
    """
    if len(text) > _LONGEST_PASTE:
        raise Unreadable("That is too long to be a position.")
    text = _tidy(text)
    found = find_id(text)
    words = _beside(found) if found else _in_text(text)
    games = words.games | {variant} if variant else words.games
    if found and games - {BACKGAMMON}:
        raise Unreadable("XGIDs and GNU IDs describe backgammon only. For this game, give the position as text.")
    if len(games) > 1:
        raise Unreadable(
            "That names more than one game: {games}.", games=", ".join(sorted(game.name for game in games))
        )
    match = found.read() if found else _read_text(next(iter(games), BACKGAMMON), words)
    rolls = [dice] if dice else list(map(parse_dice, words.rolls))
    if len(set(map(frozenset, rolls))) > 1:
        raise Unreadable("That names more than one roll. Give the dice once.")
    return _with_dice(match, rolls[0]) if rolls else match


def _tidy(text: str) -> str:
    text = plain(re.sub(COLOUR_CODE, "", text)).translate(_TYPOGRAPHY)
    return _ODD_SPACE.sub(" ", text.replace("\r", "\n")).strip()


def _beside(found: Found) -> Words:
    """A paste is full of names and numbers, so words count only where nothing else stands on that side of the ID."""

    def alone(*texts: str) -> str:
        return next((text for text in texts if len(text) < _LONGEST_TEXT and not sort_words(text).rest), "")

    rest_of_line = found.after.partition("\n")[0]
    return sort_words(f"{alone(found.before)} | {alone(found.after, rest_of_line)}")


def _in_text(text: str) -> Words:
    """A position that the bot printed is a line that names its game, and may come with the rest of its message."""
    lines = text.split("\n")
    line = next((line for line in lines if _SIDES.search(line)), "")
    others = " ".join(other for other in lines if other != line)
    printed, around = (sort_words(part[:_LONGEST_TEXT]) for part in (line, others))
    if printed.games and len(line) <= _LONGEST_TEXT and _PROSE.search(around.rest):
        return printed
    if len(text) > _LONGEST_TEXT:
        raise Unreadable("That is too long to be a position.")
    return sort_words(text)


def _read_text(variant: Variant, words: Words) -> Match:
    if has_ids(variant) and (like := _LIKE_A_GNU_ID.fullmatch(words.rest)):
        return read_gnu_id(like[1], None) if len(like[1]) == len("4HPwATDgc/ABMA") else damaged_gnu_id()
    return match_at(variant, parse_position(variant, words.rest), words.settings)


def _with_dice(match: Match, dice: Dice) -> Match:
    if not all(1 <= die <= 6 for die in dice):
        raise Illegal("A die shows 1 to 6.")
    game = match.game
    cube = game.cube.taken_by(1 - game.mover) if game.phase is Phase.BEAVERED else game.cube
    return replace(match, game=replace(game, phase=Phase.MOVE, dice=dice, cube=cube))
