"""Running a tournament in the in-memory world."""

from tests.world import User

NAMES = ("ann", "ben", "cat", "dan", "eve", "fay", "gus", "hal", "ida")


class Evening:
    """The first of `users` directs."""

    def __init__(self, world, size, platform="discord"):
        self.world, self.users = world, [world.user(name, platform) for name in NAMES[:size]]
        self.director = self.users[0]

    async def open(self, words="knockout", join=True):
        await self.director.say(f"/tournament {words}")
        if "Post" in self.director.last.labels:
            await self.director.press("Post")
        self._poster = self.director.last.id
        for user in self.users if join else ():
            await user.press("Join", self.poster)
        return self

    async def start(self, words="knockout"):
        await self.open(words)
        await self.director.press("Start", self.poster)
        if "Start now" in self.director.last.labels:
            await self.director.press("Start now")
        return self

    @property
    def poster(self):
        return self.director.platform.messages[self._poster]

    async def live(self):
        """The tournament's matches in progress."""
        found = await self.world.app.store.db.reader.fetch(
            "SELECT id FROM matches WHERE origin = 'arranged' AND ended_at IS NULL ORDER BY id"
        )
        return [await self.world.stored(match_id) for (match_id,) in found]

    async def pairs(self):
        return [" ".join(stored.names).lower() for stored in await self.live()]

    async def room(self, user) -> User:
        """The user where their tournament match is played."""
        (stored,) = [stored for stored in await self.live() if user.id in stored.players]
        threads = [thread for thread in getattr(user.platform, "threads", ()) if thread.id == stored.chat.id]
        return user.dm if stored.place == "private" else user.at(threads[0]) if threads else user

    async def lose(self, *users):
        for user in users:
            there = await self.room(user)
            await there.say("/resign")
            await there.press("Concede")

    async def finish(self):
        """The earlier of two users wins."""
        while live := await self.live():
            await self.lose([user for user in self.users if user.id in live[0].players][-1])

    async def direct(self, *labels, by=None):
        by = by or self.director
        answer = await by.press("Direct", self.poster)
        for label in labels:
            answer = await by.press(label, by.last)
        return answer

    async def wait(self, *stretches):
        """After each stretch a moment passes, in which the delivery of a warning is noticed."""
        for seconds in stretches:
            await self.world.wait(seconds)
            await self.world.wait(2)


def told(user, words):
    """The one message in this chat that has these words."""
    (message,) = [message for message in user.messages if words in message.text]
    return message


async def insist(user, token):
    """Press a confirmation that has no digest, and confirm once more if it asks again."""
    await user.say("/help")
    menu = user.last
    answer = await user.press(message=menu, token=token)
    menu = user.platform.messages[menu.id]
    return await user.press(message=menu, token=menu.buttons[0].token) if "since I asked" in menu.text else answer
