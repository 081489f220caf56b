"""The commands as platforms register them. Descriptions and labels are catalogue keys."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from bot.engine import VARIANTS
from bot.engine.errors import N_

GAMES = {name: variant.title for name, variant in VARIANTS.items()}
LEVELS = {"easy": N_("Easy"), "medium": N_("Medium"), "hard": N_("Hard")}
PACES = {"live": N_("Live: 5 minutes a turn"), "relaxed": N_("Relaxed: 48 hours a turn")}


@dataclass(frozen=True)
class Option:
    """A `person` arrives as `Command.other`, a `file` as `Command.upload`, and a `play` is text to autocomplete."""

    name: str
    description: str
    kind: Literal["text", "number", "person", "file", "play"] = "text"
    choices: Mapping[str, str] = field(default_factory=dict)
    """Each value with its label."""
    required: bool = False


@dataclass(frozen=True)
class CommandSpec:
    name: str
    description: str
    options: tuple[Option, ...] = ()


_GAME = Option("game", N_("Which game"), choices=GAMES)
_LENGTH = Option("length", N_("Points to play to; leave it out for a single game"), "number")
_PACE = Option("pace", N_("Time for a turn"), choices=PACES)
_OPPONENT = Option("opponent", N_("Whom to challenge"), "person")
_LEVEL = Option("level", N_("Play the computer at this level"), choices=LEVELS)
_POSITION = Option("position", N_("Position text, an XGID or a GNU ID"))

COMMANDS = (
    CommandSpec("play", N_("Challenge someone, or play the computer"), (_OPPONENT, _GAME, _LENGTH, _LEVEL, _PACE)),
    CommandSpec("board", N_("Post my board again at the bottom")),
    CommandSpec("move", N_("Type a whole play"), (Option("play", N_("Such as 8/5 6/5"), "play", required=True),)),
    CommandSpec("resign", N_("Resign the game or concede the match")),
    CommandSpec("games", N_("My unfinished matches")),
    CommandSpec("leaderboard", N_("The ratings table"), (_GAME,)),
    CommandSpec("stats", N_("Rating graph and records"), (Option("player", N_("Whose records"), "person"),)),
    CommandSpec("invite", N_("Invite anyone to play by private chat"), (_OPPONENT, _GAME, _LENGTH, _LEVEL, _PACE)),
    CommandSpec(
        "join", N_("Take up an invitation, or find an opponent"), (Option("code", N_("The invitation's code")),)
    ),
    CommandSpec("hint", N_("The best plays"), (_GAME, _POSITION, Option("dice", N_("The roll, such as 31")))),
    CommandSpec("review", N_("Find the errors in a match"), (Option("file", N_("A .mat or .txt match file"), "file"),)),
    CommandSpec("export", N_("My last match as a file")),
    CommandSpec("fair", N_("Check the dice"), (Option("word", N_("A word of yours to mix into the dice")),)),
    CommandSpec("rules", N_("How to play"), (_GAME,)),
    CommandSpec("settings", N_("Language, theme and more")),
    CommandSpec("forget", N_("Delete my data")),
    CommandSpec("help", N_("What this bot does")),
    CommandSpec("start", N_("Begin here")),
)
