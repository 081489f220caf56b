"""Which engine plays which game. An engine is imported only when its judge is loaded, in its own worker."""

from importlib import import_module

from bot.engine import BACKGAMMON, VARIANTS, Variant

from .judge import Judge

ENGINES = {
    "sage": (BACKGAMMON,),
    "selfplay": tuple(variant for variant in VARIANTS.values() if variant is not BACKGAMMON),
}
"""Modules of this package that have a `load_judge(variant)`, and the variants of each."""


def engine_of(variant: Variant) -> str:
    return next(engine for engine, variants in ENGINES.items() if variant in variants)


def load_judge(variant: Variant) -> Judge:
    """Load, and if need be compile, the variant's engine in this process."""
    judge: Judge = import_module(f"bot.computer.{engine_of(variant)}").load_judge(variant)
    return judge
