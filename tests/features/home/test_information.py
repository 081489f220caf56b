import re

import pytest

from bot.engine import VARIANTS
from bot.features.all import COMMANDS
from bot.features.match.model.fair_dice import Proof
from bot.messaging.registry import COMMAND_HANDLERS


async def test_help_names_every_registered_command_and_its_buttons_work_for_anyone(alice, bob):
    await alice.say("/help")
    help_message = alice.last
    assert {command.name for command in COMMANDS} == set(COMMAND_HANDLERS)
    assert len(re.findall(r"/(\w+)", help_message.text)) == 6
    for label in help_message.labels:
        assert not (await bob.press(label, help_message)).notes
    assert len(bob.messages) == 7
    assert set(re.findall(r"/(\w+)", bob.last.text)) == set(COMMAND_HANDLERS) - {"help", "start"}
    assert "no command “dance”" in (await bob.say("/dance")).said


@pytest.mark.parametrize("language", ["en", "ru"])
@pytest.mark.parametrize("variant", VARIANTS.values(), ids=VARIANTS)
async def test_rules_pages_through_a_games_lessons_each_with_its_own_picture(world, variant, language):
    reader, scenes = world.user("reader", language=language), []
    await reader.say(f"/rules {variant.name}")
    for _ in variant.pages:
        scenes.append(reader.last.scene)
        await reader.press("▶")
    assert len({scene.sides for scene in scenes}) == len(scenes) >= 3
    assert reader.last.scene == scenes[0]


async def test_the_dice_follow_from_the_commitment_and_the_players_words(world, alice, bob, carol):
    world.dice.script, world.dice.seed = [], None
    await alice.say("/play nardshir 3")
    published = re.search("[0-9a-f]{16}", alice.last.text)[0]
    assert "one word" in (await alice.say("/fair a|b")).said
    for user, word in ((alice, "мой"), (bob, "mine"), (carol, "unseated")):
        await user.say(f"/fair {word}")
    await bob.press("Accept")
    assert "only while a challenge" in (await bob.say("/fair late")).said
    await bob.say("/fair")
    assert [whole[:16] for whole in re.findall("[0-9a-f]{64}", bob.last.text)] == [published]

    await bob.say("/resign")
    await bob.press("Concede")
    await bob.say("/fair")
    proof = Proof.loads(bob.last.screen.file.data)
    proof.verify(published)
    assert (proof.words, len(proof.rolls)) == (("мой", "mine"), (await world.stored()).dice.rolls)
    assert proof.seed in bob.last.text
    assert "Your doubles" in bob.last.text
