"""A second opinion on Discord, from a simulation that others wrote."""

import pytest
import simcord

from bot.adapters.discord import DiscordAdapter
from tests.chatrig import redirected
from tests.world import World


@pytest.fixture
async def world(tmp_path):
    world = World(tmp_path / "nardbot.db")
    world.platforms, world.dice.script = {}, [(3, 1), (6, 5)]
    async with world:
        yield world


async def test_a_game_from_challenge_to_leaderboard(world):
    async def after(action):
        result = await action
        await world.settle()
        await env.settle()
        return result

    with redirected():
        adapter = DiscordAdapter(world.app.router, "simulated")
        async with simcord.run(adapter.client, shard_count=2) as env:
            guild = env.create_guild()
            channel = guild.create_text_channel("club")
            alice, bob = (guild.add_member(env.create_user(name)) for name in ("alice", "bob"))

            challenge = (await after(alice.slash(channel, "play", opponent=bob, game="backgammon"))).response
            assert [user.id for user in challenge.message.mentions] == [bob.id]
            await after(bob.click(challenge, label="Accept"))
            board = channel.last_message
            opening = board.attachments[0]
            assert "White" in opening.description

            refused = await after(bob.click(channel.last_message, label="8→5"))
            assert refused.response.ephemeral
            choices = await alice.autocomplete(channel, "move", "play", "8/5")
            assert "8/5 6/5" in [choice["value"] for choice in choices]

            for label in ("8→5", "6→5", "Done"):
                await after(alice.click(board, label=label))
            (picture,) = channel.last_message.attachments
            assert picture.id != opening.id
            assert (await picture.read()).startswith(b"\xff\xd8")
            await after(bob.click(board, label="Roll"))
            await after(bob.slash(channel, "move", play="24/13"))
            await after(alice.click(board, label="Double"))
            await after(bob.click(board, label="Pass (lose 1)"))
            assert "alice wins 1 point" in channel.last_message.content
            assert "🥇 alice" in (await after(alice.slash(channel, "leaderboard"))).response.content
