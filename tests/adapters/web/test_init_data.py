"""Our check of Telegram's signature, against aiogram's."""

import json
import runpy
import sys
from importlib.util import find_spec
from pathlib import Path
from random import Random
from types import SimpleNamespace
from unittest import mock
from urllib.parse import parse_qsl, urlencode

from bot.adapters.web.sign_in import signed_fields

from .site import BOT_TOKEN, signed

NAMES = "Ann", "Боря & Co", "آرش", 'a"b\\/c', "x=y+z%20", "🎲", " "


def generated(random):
    user = {"id": random.getrandbits(52), "first_name": random.choice(NAMES), "photo_url": "https://t.me/i/a.svg"}
    fields = {
        "user": json.dumps(user, ensure_ascii=random.random() < 0.5).replace("/", "\\/"),
        "auth_date": random.randrange(2**31),
        "signature": random.randbytes(64).hex(),
        "chat_instance": -random.getrandbits(62),
        "chat_type": "supergroup",
        "start_param": f"{random.randrange(999)}-{random.randbytes(10).hex()}",
    }
    return signed(dict(random.sample([*fields.items()], random.randint(1, len(fields)))))


def altered(init_data, random):
    pairs = parse_qsl(init_data)
    at, spot = random.randrange(len(pairs)), random.randrange(len(init_data))
    return random.choice(
        [
            urlencode(pairs[:at] + pairs[at + 1 :]),
            urlencode([*pairs, ("query_id", "1")]),
            urlencode([(key, value + "0" * (index == at)) for index, (key, value) in enumerate(pairs)]),
            urlencode(random.sample(pairs, len(pairs))),
            init_data[:spot] + random.choice("0aZ_-.%+") + init_data[spot + 1 :],
            init_data[:spot],
        ]
    )


def aiograms_check():
    """Its file is run alone, because importing the package takes five seconds to build models that it does not use."""
    file = Path(find_spec("aiogram").origin).parent / "utils/web_app.py"
    with mock.patch.dict(sys.modules, {"aiogram.types": SimpleNamespace(TelegramObject=object)}):
        return runpy.run_path(file)["check_webapp_signature"]


def test_we_agree_with_aiogram_on_valid_and_altered_data():
    check_webapp_signature = aiograms_check()

    def theirs(data, token=BOT_TOKEN):
        try:
            return check_webapp_signature(token, data)
        except TypeError:  # It fails on a hash that is not ASCII.
            return False

    random, verdicts = Random(13), []
    for _ in range(1000):
        valid = generated(random)
        assert signed_fields(valid, BOT_TOKEN) and theirs(valid)
        assert signed_fields(valid, "1234:other") is None and not theirs(valid, "1234:other")
        changed = altered(valid, random)
        verdicts.append(theirs(changed))
        assert (signed_fields(changed, BOT_TOKEN) is not None) == verdicts[-1], changed
    # Only another order of the fields, or a letter replaced by itself, is still valid.
    assert 100 < sum(verdicts) < 300


def test_we_are_stricter_where_one_signature_could_stand_for_two_sets_of_fields():
    valid = signed({"a": "1", "b": "2"})
    hashed = valid.rpartition("&")[2]
    assert signed_fields(valid, BOT_TOKEN) == {"a": "1", "b": "2"}
    for data in f"a=0&{valid}", f"{valid}&c=", f"a=1%0Ab%3D2&{hashed}", "hash=%ff", "\ud800=1&hash=0":
        assert signed_fields(data, BOT_TOKEN) is None
