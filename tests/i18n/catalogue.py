"""Finds every message in the source. `python -m tests.i18n.catalogue [code...]` brings the catalogues up to date."""

import ast
import sys
from functools import cache
from pathlib import Path

from babel.messages import Catalog, pofile

import bot.messaging.router
from bot.engine import Refusal
from bot.features.all import COMMANDS
from bot.i18n.language import in_context

SOURCE = Path(bot.__file__).parent
ENGLISH_ONLY = {"cli", "selfplay"}
LOCALES = SOURCE / "i18n" / "locales"


def _refusals(kind=Refusal):
    yield kind.__name__
    for subclass in kind.__subclasses__():
        yield from _refusals(subclass)


def forms(text):
    """The plural forms of a message or a translation, or its only one."""
    return text if isinstance(text, tuple | list) else (text,)


@cache
def source_messages():
    """A catalogue of all that a chat can show. The command line speaks English."""
    # Babel's own extractor misses calls inside f-strings.
    makers, catalogue = {"N_", "t", "text", "plural", *_refusals()}, Catalog()
    for path in sorted(SOURCE.rglob("*.py")):
        calls = [node for node in ast.walk(ast.parse(path.read_bytes())) if isinstance(node, ast.Call)]
        for call in [] if ENGLISH_ONLY & set(path.relative_to(SOURCE).parts) else sorted(calls, key=lambda c: c.lineno):
            name = getattr(call.func, "attr", None) or getattr(call.func, "id", None)
            texts = [argument.value for argument in call.args[:2] if isinstance(argument, ast.Constant)]
            if name in makers and texts:
                context, message = in_context(texts[0])
                where = [(path.relative_to(SOURCE).as_posix(), None)]
                catalogue.add(tuple(texts) if name == "plural" else message, context=context, locations=where)
    for option in (option for spec in COMMANDS for option in spec.options):
        catalogue.add(option.name, context="option")
    return catalogue


def translations(code):
    with (LOCALES / f"{code}.po").open("rb") as file:
        return pofile.read_po(file, locale=code)


def save(catalogue):
    with (LOCALES / f"{catalogue.locale}.po").open("wb") as file:
        pofile.write_po(file, catalogue, width=120, include_lineno=False, ignore_obsolete=True)


if __name__ == "__main__":
    for code in sys.argv[1:] or [path.stem for path in LOCALES.glob("*.po")]:
        updated = translations(code)
        updated.update(source_messages(), no_fuzzy_matching=True, update_creation_date=False)
        save(updated)
