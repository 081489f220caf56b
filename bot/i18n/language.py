"""The translation catalogue. English is the source; each other language is a gettext file in `locales`.

Call a language `t`: the catalogue's extractor looks for `t(...)`, `t.plural(...)`, `t.text(...)`, `N_(...)` and
refusals, each with a literal template. Where one English text has two meanings, put a context before a bar:
`t("cube|Pass")` is "Pass" in English, and a message of its own elsewhere.
"""

import gettext
import io
import re
from functools import cache, lru_cache
from importlib import resources
from string import Formatter

from babel import Locale
from babel.messages import mofile, pofile

from bot.engine import Refusal
from bot.engine.errors import N_

from .text import Span, Style, Text
from .words import VOCABULARIES

LANGUAGES = {code: (Locale(code).language_name or code).capitalize() for code in VOCABULARIES}
"""Each language's code, and its name for itself."""

_COMMAND = re.compile(r"(?<![\w/])(/[a-z]{3,})")
_CONTEXT = re.compile(r"([a-z ]+)\|")
_POINT = re.compile("bar|off")
_NOTATION = {"source", "target", "point", "move", "first", "second"}
"""The values of a refusal that the engine writes as points and plays."""


class Language:
    """Translates templates into one language. Values are filled in afterwards, so a user's text is never a template."""

    def __init__(self, code: str, catalogue: gettext.NullTranslations) -> None:
        self.code = code
        self.right_to_left = Locale(code).text_direction == "rtl"
        self._catalogue = catalogue

    def __reduce__(self) -> tuple[object, ...]:
        """Pickle a language as its code, for child processes, since a catalogue cannot be pickled."""
        return language, (self.code,)

    def __call__(self, template: str, /, **values: object) -> str:
        """Translate a template to a plain string."""
        return self._translated(template).format(**values)

    def plural(self, one: str, many: str, n: int, /, **values: object) -> str:
        """Translate to a plain string, in the plural form that `n` needs. The templates may use `{n}`."""
        return self._catalogue.ngettext(one, many, n).format(n=n, **values)

    def text(self, template: str, /, **values: object) -> Text:
        """Translate a template to spans. A value may be a span, spans, a refusal, or anything printable."""
        spans: list[Span] = []
        for literal, name in _parse_template(self._translated(template)):
            spans += literal
            if name is not None:
                spans += self._spans(values[name])
        return tuple(spans)

    def refusal(self, refusal: Refusal) -> Text:
        """Translate a refusal's reason. Its values may quote a user, so they are marked as a user's words."""
        values = {name: self._quoted(name, v) if isinstance(v, str) else v for name, v in refusal.values.items()}
        return self.text(refusal.template, **values)

    @property
    def comma(self) -> str:
        return self(N_("between the items of a list|, "))

    def percent(self, share: float, decimals: int = 0) -> str:
        """Format a share as a percentage. Turkish puts the sign first."""
        return self(N_("percentage|{number}%"), number=f"{100 * share:.{decimals}f}")

    def word(self, kind: str, meaning: str) -> str:
        """The word that a player types for this meaning."""
        return next(iter(VOCABULARIES[self.code].get(kind, {}).get(meaning, ())), meaning)

    def play(self, notation: str) -> str:
        """A play or a point as the engine writes it, with this language's words for `bar` and `off`."""
        return _POINT.sub(lambda point: self.word("point", point[0]), notation)

    def _translated(self, template: str) -> str:
        if "|" not in template:
            return self._catalogue.gettext(template)
        context, message = in_context(template)
        return self._catalogue.pgettext(context, message) if context else self._catalogue.gettext(message)

    def _quoted(self, name: str, value: str) -> Span:
        if name == "games":
            return Span(self.comma.join(self.word("game", game) for game in value.split(", ")))
        if name in _NOTATION and re.fullmatch(r"(?:bar|off|[0-9/*() ])+", value):
            return Span(self.play(value))
        return Span(value, Style.NAME)

    def _spans(self, value: object) -> Text:
        if isinstance(value, Span):
            return (value,)
        if isinstance(value, Refusal):
            return self.refusal(value)
        return value if isinstance(value, tuple) else (Span(str(value)),)


def in_context(template: str) -> tuple[str | None, str]:
    """Split a template into its context, if it has one, and its message."""
    found = _CONTEXT.match(template)
    return (found[1], template[found.end() :]) if found else (None, template)


@lru_cache(maxsize=2048)
def _parse_template(template: str) -> tuple[tuple[Text, str | None], ...]:
    def spans(literal: str) -> Text:
        parts = enumerate(_COMMAND.split(literal))
        return tuple(Span(part, Style.COMMAND if index % 2 else Style.PLAIN) for index, part in parts if part)

    return tuple((spans(literal), name) for literal, name, _, _ in Formatter().parse(template))


def supported(code: str | None) -> str | None:
    """Our code for a client's language, such as `ru` for `ru-RU`, if it is supported."""
    base = (code or "").replace("_", "-").partition("-")[0].lower()
    return base if base in LANGUAGES else None


@lru_cache(maxsize=256)
def language(*preferences: str | None) -> Language:
    """The first of these languages that is supported, or English."""
    return _load(next(filter(None, map(supported, preferences)), "en"))


@cache
def _load(code: str) -> Language:
    if code == "en":
        return Language(code, gettext.NullTranslations())
    # Compiled here, in a few milliseconds, so that no binary file can fall behind its source.
    compiled = io.BytesIO()
    with (resources.files(__package__) / "locales" / f"{code}.po").open("rb") as source:
        mofile.write_mo(compiled, pofile.read_po(source))
    compiled.seek(0)
    return Language(code, gettext.GNUTranslations(compiled))
