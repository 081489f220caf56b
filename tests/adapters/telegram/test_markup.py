import pytest

from bot.adapters.telegram.markup import markup, toast
from bot.i18n.text import Span, Style


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("Mr. Smith", "Mr. Smith"),
        ("<b>x</b> & **y**", "&lt;b&gt;x&lt;/b&gt; &amp; **y**"),
        ("@bob", "@\u2060bob"),
        ("/resign", "/\u2060resign"),
        ("#tag $USD", "#\u2060tag $\u2060USD"),
        ("spam.example", "spam.\u2060example"),
        ("tg://x", "tg:\u2060//x"),
        ("سلام", "\u2068سلام\u2069"),
    ],
)
def test_a_name_stays_text(name, shown):
    assert markup((Span(name, Style.NAME),)) == shown


def test_a_command_names_the_bot_in_a_group():
    assert markup((Span("/join CODE", Style.COMMAND),), "@rig_bot") == "/join@rig_bot CODE"


def test_mentions():
    people = [("<A>", "telegram:12"), ("@bob", "@bob"), ("C", "discord:34")]
    spans = tuple(Span(name, Style.NAME, mention) for name, mention in people)
    assert markup(spans) == '<a href="tg://user?id=12">&lt;A&gt;</a>@bobC'


def test_a_toast_is_cut_to_fit_without_splitting_a_character():
    assert toast((Span("🎲" * 101),)) == "🎲" * 99 + "…"
