import weakref

import pytest

from bot.adapters.discord.markup import changed_message, content
from bot.i18n.text import Span, Style
from bot.messaging.screen import Picture, Screen


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("Alice", "Alice"),
        ("<b>", "<b>"),
        ("**x**", r"\*\*x\*\*"),
        ("||x|| _y_ ~z~ `w`", r"\|\|x\|\| \_y\_ \~z\~ \`w\`"),
        ("back\\", "back\\\\"),
        ("@everyone", "@\u200beveryone"),
        ("<@123>", "\\<@\u200b123>"),
        ("<#123>", r"\<#123>"),
        ("[a](b)", r"[a]\(b)"),
        ("https://x.example/a", "https:\u200b//x.\u200bexample/a"),
        (":smile:", ":\u200bsmile:"),
        ("# big", r"\# big"),
        ("> quote", r"\> quote"),
        ("-# small", r"\-# small"),
        ("שלום", "\u2068שלום\u2069"),
    ],
)
def test_a_name_stays_text(name, shown):
    assert content((Span(name, Style.NAME),)) == shown


def test_ranks_are_not_renumbered_as_a_list():
    assert content((Span("1"), Span(". Ann\n"), Span("57"), Span(". Bob"))) == "1\\. Ann\n57\\. Bob"


def test_the_mark_of_a_hit_is_not_emphasis():
    assert content((Span("13→8* 8→5*"),)) == r"13→8\* 8→5\*"


def test_styles():
    spans = (Span("Score ", Style.BOLD), Span("a`_b", Style.CODE), Span(" "), Span("https://t.me/a_b", Style.LINK))
    assert content(spans) == "**Score** `aˋ_b` https://t.me/a_b"


def test_only_a_new_message_writes_a_mention_and_only_for_a_discord_user():
    spans = (Span("Ann", Style.NAME, "discord:12"), Span(" "), Span("Bob", Style.NAME, "telegram:34"))
    assert content(spans, notify=True) == "<@12> Bob"
    assert content(spans) == "Ann Bob"


def test_escaping_never_takes_a_message_past_the_limit():
    assert len(content((Span("*" * 1800, Style.NAME),))) == 2000


async def test_a_picture_is_freed_as_soon_as_the_library_has_done_with_it():
    (file,) = changed_message(Screen((), picture=Picture(b"jpeg", "a board")))["attachments"]
    buffer = weakref.ref(file.fp)
    file.close()
    file.close()
    del file
    assert buffer() is None
