"""Whatever a release has promised is still there."""

import json

import pytest

from .surface import RELEASES, surface

RECORDS = {path.stem: json.loads(path.read_text("utf-8")) for path in RELEASES.glob("release-*.json")}


@pytest.fixture(scope="module")
def present():
    return surface()


@pytest.fixture(params=sorted(RECORDS))
def promised(request):
    return RECORDS[request.param]


def takes_every_call(new, old):
    """Old parameters keep their places and defaults, and each new one has a default."""
    new, old = new.split(), old.split()
    by_place = [name.rstrip("=") for name in old if name[0] != "."]
    required = {name for name in new if name[-1] != "=" and name[0] != "*"}
    return (
        [name.rstrip("=") for name in new[: len(by_place)]] == by_place
        and {name.strip(".=") for name in old} <= {name.strip(".=") for name in new}
        and required <= set(old)
    )


@pytest.mark.parametrize("new", ["a c= b= .k=", "a b .k=", "a b= c .k=", "a b=", "z b= .k=", "a .b= .k="])
def test_a_break_in_a_signature_is_seen(new):
    assert takes_every_call("a= b= c= .k= .m=", "a b= .k=")
    assert not takes_every_call(new, "a b= .k=")


def test_every_name_is_still_exported_and_takes_the_same_calls(promised, present):
    old, new = promised["signatures"], present["signatures"]
    assert old.keys() - new.keys() == set()
    called = [path for path in old if old[path] is not None]
    assert [path for path in called if new[path] is None or not takes_every_call(new[path], old[path])] == []


@pytest.mark.parametrize("kind", ["shapes", "buttons"])
def test_tuples_and_buttons_keep_their_fields(promised, present, kind):
    assert {name: present[kind].get(name) for name in promised[kind]} == promised[kind]


def test_no_command_flag_setting_route_or_metric_is_gone(promised, present):
    for name, entries in promised["lists"].items():
        assert set(entries) - set(present["lists"][name]) == set(), name


def test_nothing_is_exported_or_served_without_being_recorded(present):
    assert present["signatures"].keys() <= {path for record in RECORDS.values() for path in record["signatures"]}
    assert set(present["lists"]["routes"]) <= {
        each for record in RECORDS.values() for each in record["lists"]["routes"]
    }
