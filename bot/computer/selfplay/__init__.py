"""The computer for the games that have no open engine: networks trained by self-play, and a search over them."""

from bot.computer.selfplay.files import UnusableFile
from bot.computer.selfplay.judge import load_judge

__all__ = ["UnusableFile", "load_judge"]
