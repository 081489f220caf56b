"""Whatever a release has promised is still there."""

import json

import pytest

from .surface import RELEASES, surface

RECORDS = {path.stem: json.loads(path.read_text("utf-8")) for path in RELEASES.glob("release-*.json")}
# Each has its step in the changelog.
WITHDRAWN = {"local GET /idle", "local GET /rooms/{room}/messages/{message}/{version}/live"}


@pytest.fixture(scope="module")
def present():
    return surface()


@pytest.fixture(params=sorted(RECORDS))
def promised(request):
    return RECORDS[request.param]


def test_buttons_keep_their_fields(promised, present):
    assert {name: present["buttons"].get(name) for name in promised["buttons"]} == promised["buttons"]


def test_no_command_flag_setting_route_or_metric_is_gone(promised, present):
    for name, entries in promised["lists"].items():
        assert set(entries) - set(present["lists"][name]) - WITHDRAWN == set(), name
