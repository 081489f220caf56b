"""CSV as a spreadsheet will read it."""

import csv
from datetime import datetime

import pytest

from bot.features.export.spreadsheet import write_csv
from bot.i18n.language import language


def cell(text):
    return [*csv.reader(write_csv([{"Name": text}], language("en")).decode("utf-8-sig").splitlines())][1][0]


@pytest.mark.parametrize(
    "name",
    [
        *("=1+1", "+7 999", "-2", "@SUM(A1)", "＝1", " =1", "\u200f=1", "007", "5-3", "1e5", "۱۲۳", "$5", "(3)", ".5"),
        *("#N/A", "'quoted", "TRUE", "Истина", "yanlış", "May 5", "SEPT2", "март 8", "Ara-12"),
    ],
)
def test_a_name_that_could_be_taken_for_anything_else_stays_text(name):
    assert cell(name) == f"'{name}"


@pytest.mark.parametrize("name", ["Ann", "May", "Marcus 2", "Player1", "Şükrü", "Мария", "علی", "🎲 Bob", 'A, "B"; C'])
def test_an_ordinary_name_is_unchanged(name):
    assert cell(name) == name


def test_no_formula_hides_behind_the_other_separator():
    assert cell('a;=1,"+2') == "a;'=1,'\"+2"


@pytest.mark.parametrize(
    ("code", "line"), [("en", "7,-4.5,,"), ("fa", "7,-4.5,,"), ("ru", "7;-4,5;;"), ("tr", "7;-4,5;;")]
)
def test_numbers_and_separators_are_those_of_the_readers_spreadsheet(code, line):
    data = write_csv([{"a": 7, "b": -4.5, "c": None, "d": datetime(2030, 5, 3, 19, 30)}], language(code))
    assert data.startswith(b"\xef\xbb\xbf")
    assert data.decode().split("\r\n")[1] == f"{line}2030-05-03 19:30"
