"""Contact sheets for judging the pictures by eye: each picture 360 pixels wide, after a second JPEG compression.

python -m benchmarks.contact_sheet FOLDER     writes the sheets of each theme
python -m benchmarks.contact_sheet --docs     redraws the pictures in docs/images, but for its screenshots
"""

import argparse
from dataclasses import replace
from io import BytesIO
from pathlib import Path

from PIL import Image

from bot.engine import PlayTree, parse_position
from bot.i18n.words import parse_variant
from renderer import BAR, OFF, THEMES, Arrow, Cube, Die, Scene, Side, draw_board
from renderer.brackets import draw_bracket
from renderer.posters import Captions
from renderer.standings import draw_standings
from tests.renderer.tournaments import knockout, swiss

PHONE = 360
GAP = 8
START = "24:2 13:5 8:3 6:5"
GAMES = {
    "Backgammon": {"cube": Cube()},
    "Long nardy": {"same_way": True, "has_bar": False},
    "Nard": {"has_bar": False},
    "Nardshir": {},
}


def side(text, name, score):
    counts, captives = [0] * 26, set()
    for word in text.replace("bar", str(BAR)).split():
        point, count = word.split(":")
        counts[int(point)] = 1 if count == "pinned" else int(count)
        if count == "pinned":
            captives.add(int(point))
    counts[OFF] = 15 - sum(counts)
    pips = sum(point * count for point, count in enumerate(counts))
    return Side(tuple(counts), frozenset(captives), name, pips, score)


def scene(game, light, dark, roll="", *, used=0, last="", steps="", hint="", **more):
    """A scene with light to play, unless `turn` says otherwise. Steps read like `13/8 6/5*`."""
    turn = more.setdefault("turn", 0)
    mover = turn or 0
    names = more.pop("names", ("Anna", "Boris"))
    arrows = tuple(
        Arrow(seat, *map(int, step.rstrip("*").split("/")), step.endswith("*"), kind)
        for seat, text, kind in ((1 - mover, last, "played"), (mover, steps, "provisional"), (mover, hint, "hint"))
        for step in text.split()
    )
    choices = []
    if roll and not hint:
        variant = parse_variant(game)
        position = parse_position(variant, " / ".join((light, dark)[:: 1 - 2 * mover]))
        choices = PlayTree(variant, position, (int(roll[0]), int(roll[1]))).next_steps()
    return Scene(
        sides=(side(light, names[0], 3), side(dark, names[1], 2)),
        dice=tuple(Die(int(value), mover, index < used) for index, value in enumerate(roll)),
        arrows=arrows,
        movable=frozenset(step.source for step in choices),
        landings=frozenset(step.target for step in choices),
        **{"title": f"{game} · to 7", "numbering": mover, **GAMES[game], **more},
    )


# fmt: off
BACKGAMMON = scene(
    "Backgammon", "24:2 13:3 8:2 7:2 6:4 5:2", "24:1 21:1 13:3 9:1 8:2 6:3 5:2 4:2", "64", last="13/9 24/21",
    cube=Cube(2, 0),
)
LONG_NARDY = scene(
    "Long nardy", "24:9 20:1 19:1 18:2 15:1 9:1", "24:8 22:1 19:2 18:1 17:1 14:1 11:1", "52", last="24/18 14/11",
)
NARD = scene(
    "Nard", "24:5 18:3 15:pinned 13:2 9:1 7:3", "24:6 18:3 16:pinned 13:2 10:1 7:2", "61", last="13/10*",
)
NARDSHIR = scene(
    "Nardshir", "24:2 13:2 9:1 8:3 7:2 6:3 3:2", "24:2 13:3 8:2 7:2 6:2 5:2 3:2", "44", used=1, steps="13/9",
)
SCENES = [
    scene("Backgammon", START, START, "31"),
    BACKGAMMON,
    scene("Backgammon", "bar:2 13:4 8:3 6:4 5:2", "bar:1 24:1 13:4 8:2 6:4 5:2 1:1", "5555", last="6/5* 5/1*",
          note="Crawford game", cube=None),
    scene("Backgammon", "6:2 5:3 4:2 2:1", "6:4 5:2 3:3 1:2", "6666", used=1, steps="6/0", turn=1,
          cube=Cube(64, 1), home_left=True),
    scene("Backgammon", "13:3 8:2 7:2 6:3 5:3 4:2", "bar:1 24:2 13:4 8:3 6:5", turn=1, cube=Cube(4, 0, 1),
          names=("Александра Константиновна", "李小龙"), title="Короткие нарды · до 11", pips_label="пипсы"),
    scene("Backgammon", "", "19:1 6:9 5:3 4:2", turn=None, banner="Anna wins 6 points\nBackgammon, with the cube on 2",
          cube=Cube(2, 1)),
    scene("Backgammon", START, "24:1 20:1 13:4 9:1 8:3 6:5", "31", hint="8/5* 6/5", bottom=1),
    scene("Backgammon", "24:2 13:6 8:2 6:5", "24:1 13:3 9:1 8:3 6:4 5:1 2:2", "21", last="13/9 13/9 9/5 6/2"),
    scene("Long nardy", "24:15", "24:15", "6666"),
    LONG_NARDY,
    scene("Long nardy", "6:3 5:2 3:4 1:1", "6:6 5:2 4:1 2:2", "53", last="4/0 2/0", bottom=1),
    scene("Long nardy", "9:2 6:7 5:3 4:3", "", turn=None, banner="Boris wins by mars", home_left=True),
    scene("Nard", "24:15", "24:15", "52"),
    NARD,
    scene("Nard", "12:7 6:3 5:4 3:pinned", "22:6 20:1 19:3 13:5", "21", turn=1),
    NARDSHIR,
]
NAMES = [
    ("Արամ Խաչատրյան", "გიორგი ბერიძე"), ("علی‌رضا گل‌محمدی", "مُحَمَّد بن عبد الله"), ("דָּוִד (David) 7", "Işıl İnce Əliyeva"),
    ("प्रिया क्षत्रिय", "সৌরভ গাঙ্গুলী"), ("முருகன்", "శ్రీనివాస్ ಕೃಷ್ಣ"), ("สมชาย น้ำผึ้ง", "ਗੁਰਪ੍ਰੀਤ ધ્રુવ ശ്രീ"),
    ("🎲 Anna ❤️ 👨‍👩‍👧 🇦🇲", "👍🏽 1️⃣ 𝓜𝓪𝔁 Z̷̢̛͑̓͗̈́͝a̶lgo"), ("李小龙 さくら 김민준", "བཀྲ་ཤིས"),
    ("سید محمدحسین طباطبایی تبریزی نژاد اصل", "श्रीमती लक्ष्मीबाई कृष्णमूर्ति त्रिपाठी"), ("សុខ ស្រីពេជ្រ ພອນ", "အောင်ဆန်း ኃይሌ සිරි"),
]
PERSIAN = {"title": "تخته‌نرد · تا 7", "note": "بازی کرافورد", "pips_label": "خال"}
LETTERED = [
    *(scene("Backgammon", START, START, names=names) for names in NAMES),
    scene("Backgammon", "", "6:9", turn=None, names=("Anna", "پژمان"), banner="Anna برد\nمسابقه، 7 : 3",
          plain_banner="سفید برد", **PERSIAN),
    scene("Backgammon", "", "6:9", turn=None, names=("پژمان", "Çağrı"), banner="پژمان kazandı\nmaçı, 7 : 3",
          plain_banner="Beyaz kazandı", title="Tavla · 7 sayılık", note="Crawford oyunu"),
]
# fmt: on


def as_received(jpeg, width):
    """A picture as a phone shows it once a platform has compressed it again."""
    again = BytesIO()
    Image.open(BytesIO(jpeg)).save(again, "JPEG", quality=70)
    picture = Image.open(again)
    return picture.resize((width, picture.height * width // picture.width), Image.Resampling.LANCZOS)


def tournament_pictures(theme):
    persian = Captions("جام پاییز ۱۴۰۵", "دور 2 از 5 · بازی تا 7", "در جریان", right_to_left=True)
    brackets = (2, 1), (3, 0), (8, 3), (9, 1), (16, 4), (256, 2)
    return [
        *(draw_bracket(knockout(*each), theme) for each in brackets),
        draw_bracket(knockout(40, 2, persian), theme, around=1),
        draw_standings(swiss(16), theme, around=7),
        draw_standings(swiss(5, over=True, tie_breaks=("H2H",)), theme),
        draw_standings(swiss(256, tie_breaks=("H2H", "Buch.", "SB")), theme, page=-1),
        draw_standings(swiss(12, captions=persian), theme),
    ]


def sheet(jpegs, columns, width):
    pictures = [as_received(each, width) for each in jpegs]
    across, down = width + GAP, max(picture.height for picture in pictures) + GAP
    page = Image.new("RGB", (columns * across - GAP, -(-len(pictures) // columns) * down - GAP), "white")
    for index, picture in enumerate(pictures):
        page.paste(picture, (index % columns * across, index // columns * down))
    return page


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    target = parser.add_mutually_exclusive_group(required=True)
    target.add_argument("folder", type=Path, nargs="?")
    target.add_argument("--docs", action="store_true")
    arguments = parser.parse_args()
    folder = arguments.folder or Path(__file__).parents[1] / "docs" / "images"
    folder.mkdir(parents=True, exist_ok=True)
    if arguments.docs:
        games = map(draw_board, (BACKGAMMON, LONG_NARDY, NARD, NARDSHIR))
        sheet(games, 2, 560).save(folder / "games.jpg", quality=72, optimize=True)
        themed = [draw_board(replace(BACKGAMMON, theme=theme)) for theme in THEMES]
        sheet(themed, len(themed), 400).save(folder / "themes.jpg", quality=72, optimize=True)
        events = draw_bracket(knockout(13, 1)), draw_standings(swiss(16), around=7)
        sheet(events, 2, 480).save(folder / "tournaments.jpg", quality=72, optimize=True)
        return
    for theme in THEMES:
        sheet([draw_board(replace(each, theme=theme)) for each in SCENES], 4, PHONE).save(folder / f"{theme}.png")
        lettered = [draw_board(replace(each, theme=theme)) for each in LETTERED]
        sheet(lettered, 4, PHONE).save(folder / f"{theme}-names.png")
        sheet(tournament_pictures(theme), 4, PHONE).save(folder / f"{theme}-tournaments.png")


if __name__ == "__main__":
    main()
