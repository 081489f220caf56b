"""Reading a board as a player would: whose turn it is, and what to press."""

import re

_TURN = re.compile(r"▶ ([⚪⚫])")


def seat_to_act(message):
    """None if the message waits for nobody."""
    found = _TURN.search(message.text)
    return "⚪⚫".index(found[1]) if found else None


def moves(message):
    return [button for button in message.buttons if "→" in button.label or button.label.endswith("…")]


def next_button(message, chance):
    """A button that takes the turn on. It never doubles, and always takes."""
    if "press Done" in message.text:
        return message.find("Done")
    return message.button("Roll") or message.button("Take") or chance.choice(moves(message))
