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
    """A button that takes the turn on. It never doubles, always takes, and seldom hits, so that games end."""
    if "press Done" in message.text:
        return message.find("Done")
    if button := message.button("Roll") or message.button("Take"):
        return button
    # Where a Telegram board has every step of the turn, only the blue ones can be made now.
    choices = [move for move in moves(message) if move.style == "primary"] or moves(message)
    return chance.choices(choices, [0.2 if "*" in choice.label else 1 for choice in choices])[0]
