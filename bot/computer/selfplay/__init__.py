"""Our own engine, for every game: networks that were trained on their own games, and the kernels that run them."""

from bot.computer.selfplay.evaluator import load_judge
from bot.computer.selfplay.network import UnusableFile

__all__ = ["UnusableFile", "load_judge"]
