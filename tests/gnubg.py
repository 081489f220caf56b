"""GNU Backgammon as a referee: each function runs it once, over a whole list of questions."""

import json
import subprocess
import tempfile
from base64 import b64encode
from pathlib import Path
from textwrap import dedent

from bot.engine import Phase
from bot.formats.ids import CENTRED, MATCH_ID_FIELDS

_FRAME = """
import json, sys, time
import gnubg

for setting in ("set display off", "set automatic game off", "set automatic roll off", "set confirm new off",
                "set player 0 human", "set player 1 human", "set jacoby off", "set beavers 0", "set threads 1"):
    gnubg.command(setting)
{body}
with open({folder!r} + "/questions") as questions:
    answers = [answer(question) for question in json.load(questions)]
with open({folder!r} + "/answers", "w") as file:
    json.dump(answers, file)
"""


def ask(gnubg, body, questions):
    """Run `body`, which defines `answer(question)`, inside gnubg. Returns the answers, and all that it printed."""
    with tempfile.TemporaryDirectory() as folder:
        script, answers = Path(folder, "script.py"), Path(folder, "answers")
        script.write_text(_FRAME.format(body=dedent(body), folder=folder))
        Path(folder, "questions").write_text(json.dumps(list(questions)))
        run = subprocess.run(
            [gnubg, "-t", "-q", "-r", "-s", folder, "-p", script],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            check=False,
        )
        printed = run.stdout.decode(errors="replace")
        assert answers.exists(), printed[-2000:]
        return json.loads(answers.read_text()), printed


def legal_plays(gnubg, gnu_ids):
    """For each position with dice, every play that gnubg finds, in its notation."""
    body = """
    gnubg.command("set evaluation chequerplay evaluation plies 0")
    gnubg.command("set evaluation chequerplay evaluation cubeful off")

    def answer(gnu_id):
        gnubg.command("set gnubgid " + gnu_id)
        return [play["move"] for play in (gnubg.hint(5000) or {}).get("hint", [])]
    """
    return ask(gnubg, body, gnu_ids)[0]


def best_plays(gnubg, gnu_ids):
    """For each position with dice, the best play at 2-ply and the CPU seconds that it took."""
    body = """
    def answer(gnu_id):
        gnubg.command("set gnubgid " + gnu_id)
        began = time.process_time()
        return gnubg.hint(1)["hint"][0]["move"], time.process_time() - began
    """
    return ask(gnubg, body, gnu_ids)[0]


def cube_equities(gnubg, gnu_ids):
    """For each position before a roll, the mover's 2-ply equities: the best, no double, taken, and passed."""
    body = """
    def answer(gnu_id):
        gnubg.command("set gnubgid " + gnu_id)
        return gnubg.cfevaluate(gnubg.board(), gnubg.cubeinfo(), gnubg.evalcontext(1, 2, 1, 1, 0.0))[:4]
    """
    return ask(gnubg, body, gnu_ids)[0]


def save_again(gnubg, paths, jacoby=False):
    """Import each .mat file, and save it beside itself as .sgf and as .again, gnubg's own .mat."""
    body = f"""
    gnubg.command("set jacoby {"on" if jacoby else "off"}")

    def answer(path):
        gnubg.command("import mat " + json.dumps(path))
        gnubg.command("save match " + json.dumps(path[:-3] + "sgf"))
        gnubg.command("export match mat " + json.dumps(path[:-3] + "again"))
    """
    ask(gnubg, body, map(str, paths))


def import_matches(gnubg, paths, analyse=False, jacoby=False):
    """Each file as gnubg's match dictionary, with `seconds` of CPU for its analysis; and all that gnubg printed.

    gnubg ignores a file's Jacoby tag and goes by its own setting.
    """
    body = f"""
    gnubg.command("set jacoby {"on" if jacoby else "off"}")

    def answer(path):
        gnubg.command("import mat " + json.dumps(path))
        began = time.process_time()
        if {analyse}:
            gnubg.command("analyse match")
        seconds = time.process_time() - began
        match = gnubg.match(analysis={int(analyse)}, boards=0, statistics=0, verbose=0)
        return dict(match, seconds=seconds)
    """
    return ask(gnubg, body, map(str, paths))


def write_gnu_id(match):
    """`position:match` for a backgammon match, before any provisional steps. It has no place for the beaver rule."""
    game = match.game
    board = "".join("1" * count + "0" for side in (game.position.opponent, game.position.mover) for count in side[1:])
    first_die, second_die = sorted(game.dice or (0, 0), reverse=True)
    field = {
        "cube": game.cube.value.bit_length() - 1,
        "owner": CENTRED if game.cube.owner is None else 1 - game.cube.owner,
        "mover": 1 - game.mover,
        "crawford": game.crawford,
        "state": 2 if game.phase is Phase.OVER else 1,
        "to_act": 1 - game.to_act,
        "doubled": game.phase in (Phase.DOUBLED, Phase.BEAVERED),
        "resignation": 0,
        "first_die": first_die,
        "second_die": second_die,
        "length": match.length,
        "score_0": match.score[1],
        "score_1": match.score[0],
        "no_jacoby": not match.jacoby,
    }
    bits = 0
    for name, width in reversed(MATCH_ID_FIELDS.items()):
        bits = bits << width | min(field[name], (1 << width) - 1)
    return f"{_base64(int(board[::-1], 2), 10)}:{_base64(bits, 9)}"


def _base64(number, size):
    return b64encode(number.to_bytes(size, "little")).decode().rstrip("=")
