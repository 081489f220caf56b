"""What a command does before it calls on the computer."""

from bot.computer import Computer
from bot.engine import Variant
from bot.messaging.context import Context


async def require_computer(ctx: Context, computer: Computer, variant: Variant) -> None:
    """Have the game's engine load. Refuse if it cannot, and tell the asker if that will take long."""
    if refusal := await computer.unavailable(variant):
        raise refusal
    if computer.is_compiling(variant):
        await ctx.note(
            ctx.t.text("The computer is being set up for the first time, so its first answer may take a few minutes.")
        )
