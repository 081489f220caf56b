"""Our own engine, for every game: networks trained by self-play, and the kernels that run them."""

from bot.computer.selfplay.evaluator import load_judge
from bot.computer.selfplay.files import UnusableFile

__all__ = ["UnusableFile", "load_judge"]
