"""Loopback stand-ins for Discord and Telegram, which drive the real libraries from outside.

    with DiscordRig() as discord, BotProcess(["nardbot"], discord) as bot:
        discord.command("alice", "general", "play", opponent="bob")
        discord.press("bob", discord.see("general", "Accept"), "Accept")
        bot.restart()
        assert not discord.errors

Users and chats appear on first use, and "dm:alice" is Alice's private chat. A message is a snapshot, so an old one
gives a stale press. Each stand-in has a thread of its own, and its methods are ordinary blocking calls.

They are models built from the platforms' documentation, and have never been compared with the live services. Guessed:
Telegram's flood control as a sliding window, its ten seconds for answering a press, the wording of some errors, that
Discord's interaction replies ignore channel permissions, and that the bot's own mention adds it to a private thread.
Discord's limits on requests are left out: inject a 429.
"""

from .discord.rig import DiscordRig
from .loop import LoopThread
from .process import BotProcess, redirected
from .telegram.rig import TelegramRig

__all__ = ["BotProcess", "DiscordRig", "LoopThread", "TelegramRig", "redirected"]
