"""The board's own words, sent to it in its viewer's language. The page fills in what is in braces."""

from functools import cache

from bot.engine.errors import N_
from bot.i18n.language import Language

PHRASES = {
    "luck": N_("Good luck!"),
    "nice": N_("Nice move!"),
    "roll": N_("What a roll!"),
    "oops": N_("Oops!"),
    "moment": N_("One moment, please."),
    "thanks": N_("Thanks!"),
    "played": N_("Well played!"),
    "game": N_("Good game!"),
}


@cache
def catalogue(t: Language) -> dict[str, object]:
    count, point = "{count}", "{point}"
    return {
        "language": t.code,
        "direction": "rtl" if t.right_to_left else "ltr",
        "phrases": {key: t(phrase) for key, phrase in PHRASES.items()},
        "words": {
            "roll": t("Roll"),
            "undo": t("Undo"),
            "done": t("Done"),
            "bar": t.play("bar"),
            "off": t.play("off"),
            "steps": t("Legal steps"),
            "yourRoll": t("Tap the board to roll."),
            "tapToRoll": t("Tap to roll"),
            "tapWhenDone": t("Tap the dice to finish"),
            "rollFirst": t("Roll the dice first."),
            "doubleNow": t("Double the stake?"),
            "nextGame": t("Next game"),
            "countdown": t("The next game begins in {seconds} s.", seconds="{seconds}"),
            "seeBoard": t("Look at the board"),
            "cancel": t("Cancel"),
            "close": t("Close"),
            "menu": t("Menu"),
            "say": t("Say something"),
            "allowTalk": t("Allow messages"),
            "stopTalk": t("Stop messages"),
            "send": t("Send"),
            "rules": t("Rules"),
            "nextPage": t("Next page"),
            "sound": t("Sound"),
            "haptics": t("Vibration"),
            "phrases": t("Show others' phrases"),
            "present": t("At the board"),
            "score": t("Score"),
            "pips": t("pips {pips}", pips="{pips}"),
            "cube": t("cube {value}", value="{value}"),
            "stack": t("{count} on {point}", count=count, point=point),
            "captive": t("one pinned on {point}", point=point),
            "onBar": t("{count} on the bar", count=count),
            "borneOff": t("{count} borne off", count=count),
            "guestLink": t("Guest link"),
            "copy": t("Copy the link"),
            "copied": t("Copied"),
            "unreachable": t("The bot cannot be reached just now. Please try again."),
            "offline": t("Reconnecting… Your game is saved."),
            "reopen": t("If this lasts, open it from the chat again."),
            "askForLink": t("If this lasts, ask your opponent for a new link."),
        },
    }
