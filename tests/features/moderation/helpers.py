"""Banning and voiding as an admin does."""

from bot.features.moderation.screens import VOID_ASK


def admin(user):
    user.platform.admins.add(user.id)
    return user


async def ban(by, player, words=""):
    """Returns the answer to the last step that was reached."""
    answer = await by.say(f"/ban {words}", other=player)
    return answer if answer.notes else await by.press("Confirm", by.last)


async def ask_to_void(by, match_id):
    await by.say("/help")
    return await by.press(token=VOID_ASK(by.id, match_id))


async def void(by, match_id):
    """Returns the answer to the last step that was reached."""
    answer = await ask_to_void(by, match_id)
    return answer if answer.notes else await by.press("Confirm", by.last)


async def forget(user):
    await user.say("/forget")
    await user.press("Delete my data")
