"""Reads a position as someone pastes it, and writes one for pasting back."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from bot.engine import (
    BACKGAMMON,
    Cube,
    Dice,
    Game,
    Illegal,
    Match,
    Phase,
    Position,
    Unreadable,
    Variant,
    format_position,
    parse_dice,
    parse_position,
)
from bot.engine.errors import excerpt
from bot.engine.match import check_length
from bot.engine.typed import plain
from bot.i18n.words import find_variant

from .ids import FoundId, damaged_gnu_id, find_id, read_gnu_id, set_up, write_xgid

COLOUR_CODE = r"\x1b\[[0-9;]{0,20}m"
"""A terminal's colour code, which text copied from one may hold."""

_LONGEST_PASTE = 50_000
_LONGEST_TEXT = 1000
_SIDES = re.compile(r":(?:[0-9]+|pinned)[\s,]*/\s*(?:-|\w+:\w)|-\s*/\s*\w+:\w", re.IGNORECASE)
_PROSE = re.compile(r"(?<![\w:])[^\W\d]{2,}(?![\w:])")
_LIKE_A_GNU_ID = re.compile(r"([A-Za-z0-9+/]{8,})(:\S*)?")
# Phones turn two hyphens into a dash as they are typed.
_TYPOGRAPHY = str.maketrans({"—": "--", "–": "-", "−": "-"} | dict.fromkeys("`\"'“”«»", " "))
_ODD_SPACE = re.compile(r"[^\S\n]")

_ROLL = re.compile(r"[0-9](?:[-, ]|, | - )?[0-9]")
_SETTING = re.compile(
    r"match=(?P<length>[0-9]{1,3})|score=(?P<score>[0-9]{1,3}-[0-9]{1,3})"
    r"|(?P<cube>(?:my|their)-cube=(?:2|4|8|16|32|64))|(?P<crawford>crawford)|(?P<doubled>doubled)"
)
_LIKE_A_SETTING = re.compile(r"(?<!\S)(match|score|my-cube|their-cube|cube)=\S*", re.IGNORECASE)
_LONGEST_NAME = 3


class PositionWords(NamedTuple):
    """A text sorted into the games, rolls and settings that it names."""

    games: set[Variant]
    rolls: list[str]
    settings: dict[str, str]
    rest: str
    """The words that are none of these."""


def has_ids(variant: Variant) -> bool:
    """Whether XGIDs and GNU IDs describe this game's positions."""
    return variant is BACKGAMMON


def write_position(match: Match) -> str:
    """The position as one line, with its game, dice, cube and score, for `read_position`. Backgammon's is an XGID."""
    return write_xgid(match) if has_ids(match.variant) else write_with_words(match)


def is_position(text: str) -> bool:
    """Whether a message holds an ID or position text, sound or not, and so is no ordinary talk."""
    text = _normalised(text[:_LONGEST_PASTE])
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
    text = _normalised(text)
    found = find_id(text)
    words = _words_beside_id(found) if found else _words_of_position_text(text)
    games = words.games | {variant} if variant else words.games
    if found and games - {BACKGAMMON}:
        raise Unreadable("XGIDs and GNU IDs describe backgammon only. For this game, give the position as text.")
    if found and words.settings:
        raise Unreadable("An ID brings its own score and cube. To set others, give the position as text.")
    if words.rolls and "doubled" in words.settings:
        raise Unreadable("A double comes before the roll. Leave out the dice, or “doubled”.")
    if len(games) > 1:
        raise Unreadable(
            "That names more than one game: {games}.", games=", ".join(sorted(game.name for game in games))
        )
    match = found.read() if found else _read_position_text(next(iter(games), BACKGAMMON), words)
    rolls = [dice] if dice else list(map(parse_dice, words.rolls))
    if len(set(map(frozenset, rolls))) > 1:
        raise Unreadable("That names more than one roll. Give the dice once.")
    return _with_dice(match, rolls[0]) if rolls else match


def _normalised(text: str) -> str:
    """A paste without colour codes, quotation marks, and typographic dashes and spaces."""
    text = plain(re.sub(COLOUR_CODE, "", text)).translate(_TYPOGRAPHY)
    return _ODD_SPACE.sub(" ", text.replace("\r", "\n")).strip()


def _words_beside_id(found: FoundId) -> PositionWords:
    """The game and the dice that are named beside an ID.

    A paste is full of names and numbers, so words count only where nothing else stands on that side of the ID.
    """

    def alone(*texts: str) -> str:
        return next((text for text in texts if len(text) < _LONGEST_TEXT and not sort_words(text).rest), "")

    rest_of_line = found.after.partition("\n")[0]
    return sort_words(f"{alone(found.before)} | {alone(found.after, rest_of_line)}")


def _words_of_position_text(text: str) -> PositionWords:
    """The words of position text. Of a whole message from the bot, only the position's own line counts."""
    lines = text.split("\n")
    line = next((line for line in lines if _SIDES.search(line)), "")
    others = " ".join(other for other in lines if other != line)
    printed, around = (sort_words(part[:_LONGEST_TEXT]) for part in (line, others))
    if printed.games and len(line) <= _LONGEST_TEXT and _PROSE.search(around.rest):
        return printed
    if len(text) > _LONGEST_TEXT:
        raise Unreadable("That is too long to be a position.")
    return sort_words(text)


def _read_position_text(variant: Variant, words: PositionWords) -> Match:
    if has_ids(variant) and (like := _LIKE_A_GNU_ID.fullmatch(words.rest)):
        return read_gnu_id(like[1], None) if len(like[1]) == len("4HPwATDgc/ABMA") else damaged_gnu_id()
    if unread := _LIKE_A_SETTING.search(words.rest):
        raise _unread_setting(unread[0])
    return _match_at(variant, parse_position(variant, words.rest), words.settings)


def _unread_setting(word: str) -> Unreadable:
    """Why a word that names the length, the score or the cube has set nothing."""
    if _SETTING.fullmatch(word.lower()):
        return Unreadable("“{text}” contradicts an earlier word. Give each setting once.", text=word)
    if "cube=" in word.lower():
        return Unreadable(
            "I cannot read “{text}”. Write my-cube=2 or their-cube=2, with 2, 4, 8, 16, 32 or 64.", text=excerpt(word)
        )
    return Unreadable("I cannot read “{text}”. Write the length and score as match=5 score=3-1.", text=excerpt(word))


def _with_dice(match: Match, dice: Dice) -> Match:
    """The match with the mover to play these dice. A double on offer is taken back, and a beaver is taken."""
    if not all(1 <= die <= 6 for die in dice):
        raise Illegal("A die shows 1 to 6.")
    game = match.game
    cube = game.cube.taken_by(1 - game.mover) if game.phase is Phase.BEAVERED else game.cube
    return replace(match, game=replace(game, phase=Phase.MOVE, dice=dice, cube=cube))


def sort_words(text: str) -> PositionWords:
    """Sort the words of a text into games, rolls, settings and the rest."""
    games, rolls, rest = set(), [], []
    settings: dict[str, str] = {}
    words = text.split()
    while words:
        for width in range(min(_LONGEST_NAME, len(words)), 0, -1):
            phrase = " ".join(words[:width]).rstrip(",")
            if variant := find_variant(phrase.rstrip(":")):
                games.add(variant)
                break
            if _ROLL.fullmatch(phrase):
                rolls.append(phrase)
                break
        else:
            setting = _SETTING.fullmatch(phrase.lower())
            given = {name: value for name, value in setting.groupdict().items() if value} if setting else {}
            if given and all(settings.get(name, value) == value for name, value in given.items()):
                settings |= given
            else:
                rest.append(words[0])
        del words[:width]
    return PositionWords(games, rolls, settings, " ".join(rest))


def _match_at(variant: Variant, position: Position, settings: Mapping[str, str]) -> Match:
    """A match at this position, in which seat 0 is to roll or has doubled."""
    length = int(settings.get("length", 0))
    if length:
        check_length(variant, length)
    if not variant.has_cube and settings.keys() & {"cube", "crawford", "doubled"}:
        raise Illegal("This game is played without the cube.")
    owner, _, value = settings.get("cube", "").partition("-cube=")
    cube = Cube(int(value), int(owner == "their")) if value else Cube()
    phase = Phase.DOUBLED if "doubled" in settings else Phase.ROLL
    mine, theirs = map(int, settings.get("score", "0-0").split("-"))
    if (mine or theirs) and not length:
        raise Illegal("A score needs the length of its match, such as match=5.")
    game = Game(position, 0, phase, cube=cube, crawford="crawford" in settings)
    match = set_up(variant, game, length, (mine, theirs))
    if game.crawford and not match.game.crawford:
        raise Illegal("The Crawford game needs a player one point from winning, such as match=5 score=4-2.")
    return match


def write_with_words(match: Match) -> str:
    """Position text, with the words for its game, dice, score and cube."""
    game = match.game
    words = [match.variant.name, format_position(game.position)]
    if game.dice:
        words.append("{}-{}".format(*game.dice))
    if match.length:
        words += [f"match={match.length}", f"score={match.score[game.mover]}-{match.score[1 - game.mover]}"]
    if game.cube.owner is not None:
        words.append(f"{'my' if game.cube.owner == game.mover else 'their'}-cube={game.cube.value}")
    return " ".join(words + ["crawford"] * game.crawford + ["doubled"] * (game.phase is Phase.DOUBLED))
