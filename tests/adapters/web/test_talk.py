"""Talk on the web board, and between it and a private chat."""

from .sockets import said


def lines(page):
    return [said(line) for line in page.parts.pop("lines", ())]


async def test_text_goes_to_the_opponents_board_or_else_their_chat_and_never_to_a_watcher(site, board):
    await site.start()
    ann, bob, eve = await board(site.ann), await board(site.bob), await board(site.eve)
    assert "must both agree" in await ann.order("talk", text="hello")
    assert "watching" in await eve.order("agree")
    for page, state in (ann, "waiting"), (bob, "open"):
        await page.order("agree")
        assert page.parts["talk"]["state"] == state

    assert await ann.order("talk", text="a secret") == ""
    await bob.catch_up()
    assert lines(bob) == ["💬 Ann: a secret"]
    assert not await site.app.store.reader.fetch("SELECT 1 FROM notices WHERE player = ?", site.bob.id)
    await eve.catch_up()
    assert not any("secret" in message or '"talk"' in message for message in eve.heard)

    await bob.socket.send_json({"do": "look", "inSight": False})
    await bob.catch_up()
    await ann.order("talk", text="still there?")
    await site.wait(10)
    assert [message.text for message in site.bob.dm.messages] == ["💬 Ann: still there?"]
    await site.bob.dm.say("/say yes")
    await ann.catch_up()
    assert lines(ann) == ["💬 Bob: yes"]

    await ann.order("stop-talk")
    assert "must both agree" in await bob.order("talk", text="why?")
