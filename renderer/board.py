"""Composes a scene into a picture."""

from io import BytesIO

from PIL import Image, ImageDraw

from renderer.scene import Scene


def draw_board(scene: Scene) -> bytes:
    """The scene as a JPEG."""
    picture = Image.new("RGB", (1152, 1056), "tan")
    for seat, side in enumerate(scene.sides):
        ImageDraw.Draw(picture).text((20, 20 + 60 * seat), str(side.counts), "black", font_size=28)
    out = BytesIO()
    picture.save(out, "JPEG", quality=85)
    return out.getvalue()
