"""Refusing the formats and repeats that other clubs have, so that their words do not become a tournament's name."""

from bot.engine import Refusal
from bot.engine.errors import N_, excerpt
from bot.i18n.words import meaning_of, phrases

_REASONS = {
    "double-elimination": N_(
        "“{word}” is not on offer. The nearest is knockout consolation. If it is part of the name, put that in quotes."
    ),
    "other-repeat": N_(
        "“{word}” is not on offer: a tournament repeats only weekly. If it is part of the name, put that in quotes."
    ),
}


def require_on_offer(text: str, *kinds: str) -> None:
    """Refuse a text that asks for one. `Monthly Cup` is a name, and the Turkish `3 aylık` a league's length."""
    words = list(phrases(text, "not-offered", *kinds))
    for place, word in enumerate(words):
        if word.kind != "not-offered":
            continue
        before, after = words[:place][-1:], words[place + 1 :][:1]
        is_length = meaning_of(word.text, "rounds") and any(each.kind == "number" for each in before)
        is_name = word.text.istitle() and any(not each.kind and each.text.istitle() for each in before + after)
        if word.meaning == "double-elimination" or not (is_length or is_name):
            raise Refusal(_REASONS[word.meaning], word=excerpt(word.text))
