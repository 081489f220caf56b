"""The translation catalogue. English is the source; each other language is a gettext file in `locales`.

Call a language `t`: the catalogue's extractor looks for `t(...)`, `t.plural(...)`, `t.text(...)`, `N_(...)` and
refusals, each with a literal template.
"""

import gettext
import io
import re
from functools import cache, lru_cache
from importlib import resources
from string import Formatter

from babel.messages import mofile, pofile

from bot.engine import Refusal

from .text import Span, Style, Text

LANGUAGES = {"en": "English", "ru": "Русский"}
"""Each language's code, and its name for itself."""

_COMMAND = re.compile(r"(?<![\w/])(/[a-z]{3,})")


class Language:
    """Puts templates into one language. Values are filled in afterwards, so a user's text is never a template."""

    def __init__(self, code: str, catalogue: gettext.NullTranslations) -> None:
        self.code = code
        self._catalogue = catalogue

    def __reduce__(self) -> tuple[object, ...]:
        """A catalogue cannot be pickled, so a language travels to a child process by its code."""
        return language, (self.code,)

    def __call__(self, template: str, /, **values: object) -> str:
        """A plain string."""
        return self._catalogue.gettext(template).format(**values)

    def plural(self, one: str, many: str, n: int, /, **values: object) -> str:
        """A plain string in the form that `n` needs. The templates may use `{n}`."""
        return self._catalogue.ngettext(one, many, n).format(n=n, **values)

    def text(self, template: str, /, **values: object) -> Text:
        """Spans. A value may be a span, spans, a refusal, or anything printable."""
        spans: list[Span] = []
        for literal, name in _pieces(self._catalogue.gettext(template)):
            spans += literal
            if name is not None:
                spans += self._spans(values[name])
        return tuple(spans)

    def refusal(self, refusal: Refusal) -> Text:
        """A refusal's reason. Its values may quote a user, so they are marked as a user's words."""
        values = {name: Span(v, Style.NAME) if isinstance(v, str) else v for name, v in refusal.values.items()}
        return self.text(refusal.template, **values)

    def _spans(self, value: object) -> Text:
        if isinstance(value, Span):
            return (value,)
        if isinstance(value, Refusal):
            return self.refusal(value)
        return value if isinstance(value, tuple) else (Span(str(value)),)


@lru_cache(maxsize=2048)
def _pieces(template: str) -> tuple[tuple[Text, str | None], ...]:
    def spans(literal: str) -> Text:
        parts = enumerate(_COMMAND.split(literal))
        return tuple(Span(part, Style.COMMAND if index % 2 else Style.PLAIN) for index, part in parts if part)

    return tuple((spans(literal), name) for literal, name, _, _ in Formatter().parse(template))


def supported(code: str | None) -> str | None:
    """Our code for a client's language, such as `ru` for `ru-RU`, if we speak it."""
    base = (code or "").replace("_", "-").partition("-")[0].lower()
    return base if base in LANGUAGES else None


def language(*preferences: str | None) -> Language:
    """The first of these languages that we speak, or English."""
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
