import re
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest

from bot.engine import Refusal, Unreadable
from bot.features.match.model.fair_dice import Proof, commitment, roll

SEED, WORDS = "ab" * 32, ("зары", "")
PROOF = Proof(commitment(SEED), SEED, WORDS, tuple(roll(SEED, WORDS, index) for index in range(200)))


def test_the_36_rolls_are_equally_likely():
    counts = Counter(roll(SEED, WORDS, index) for index in range(36_000))
    chi_squared = sum((count - 1000) ** 2 / 1000 for count in counts.values())
    assert len(counts) == 36
    assert chi_squared < 66.6  # The 99.9th percentile for 35 degrees of freedom.


def test_either_players_word_changes_the_dice():
    sequences = {tuple(roll(SEED, words, index) for index in range(10)) for words in [("", ""), ("a", ""), ("", "a")]}
    assert len(sequences) == 3


def test_the_method_in_the_docs_checks_a_proof_by_itself(tmp_path, monkeypatch):
    [method] = re.findall(
        r"```python\n(.*?)```", (Path(__file__).parents[3] / "docs/players/dice.md").read_text("utf-8"), re.S
    )
    monkeypatch.chdir(tmp_path)
    Path("proof.json").write_text(PROOF.dumps(), "utf-8")
    exec(method, {})
    Path("proof.json").write_text(replace(PROOF, words=("", "")).dumps(), "utf-8")
    with pytest.raises(AssertionError):
        exec(method, {})


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"seed": "cd" * 32}, "does not match the commitment"),
        ({"words": ("other", "")}, "but the seed gives"),
        ({"rolls": (*PROOF.rolls[:9], (0, 6))}, "Roll 10 was 0-6"),
        ({"seed": "cd" * 32, "commitment": commitment("cd" * 32)}, "not the one that was published"),
    ],
)
def test_a_tampered_proof_is_rejected(change, cause):
    with pytest.raises(Refusal, match=cause):
        replace(PROOF, **change).verify(PROOF.commitment)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_proof_reads_back_however_it_was_saved(encoding):
    assert Proof.loads(PROOF.dumps().replace("\n", "\r\n").encode(encoding)) == PROOF


@pytest.mark.parametrize("data", [b"", b"\xff\xd8\xff", b"[]", b'{"words": 3}', PROOF.dumps().encode()[:-20]])
def test_what_is_not_a_proof(data):
    with pytest.raises(Unreadable, match="not a dice proof"):
        Proof.loads(data)
