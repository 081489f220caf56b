"""The documented limits on messages and commands."""

import re

from ..server import Refused


def need(condition, why):
    if not condition:
        raise Refused(400, f"Invalid Form Body: {why}", 50035)


def check_message(content, components, attachments):
    need(len(content) <= 2000, "content over 2000")
    need(len(components) <= 5 and all(row["type"] == 1 for row in components), "5 action rows at most")
    need(all(1 <= len(row["components"]) <= 5 for row in components), "1-5 buttons in a row")
    buttons = [button for row in components for button in row["components"]]
    need(len({button["custom_id"] for button in buttons}) == len(buttons), "duplicate custom_id")
    need(all(1 <= len(button["custom_id"]) <= 100 for button in buttons), "custom_id length")
    need(all(1 <= len(button["label"]) <= 80 for button in buttons), "label length")
    need(len(attachments) <= 10, "over 10 files")
    need(all(len(file.alt or "") <= 1024 for file in attachments), "alt text over 1024")
    need(all(len(file.data) <= 10 * 2**20 for file in attachments), "file over 10 MiB")


def check_commands(specs, most=100):
    need(len(specs) <= most and len({spec["name"] for spec in specs}) == len(specs), "too many or repeated names")
    for locale in {locale for spec in specs for locale in spec.get("name_localizations") or ()}:
        names = {spec["name_localizations"].get(locale, spec["name"]) for spec in specs}
        need(len(names) == len(specs), f"repeated names in {locale}")
    for spec in specs:
        for name in _in_every_language(spec, "name"):
            need(re.fullmatch(r"[-\w]{1,32}", name) and name == name.lower(), f"name {name!r}")
        need(all(1 <= len(text) <= 100 for text in _in_every_language(spec, "description")), "description length")
        check_choices(spec.get("choices") or [])
        check_commands(spec.get("options") or [], 25)


def check_choices(choices):
    need(len(choices) <= 25, "over 25 choices")
    need(all(1 <= len(name) <= 100 for choice in choices for name in _in_every_language(choice, "name")), "choice name")


def _in_every_language(spec, key):
    return [spec[key], *(spec.get(f"{key}_localizations") or {}).values()]
