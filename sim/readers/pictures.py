"""Users' pictures, as cameras and drawing programs save them."""

import io
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from boardlab.sim.errors import BadInput
from boardlab.sim.readers.files import read_bytes, shown
from boardlab.sim.readers.notes import silenced

if TYPE_CHECKING:
    from PIL.Image import Image as Picture

ENDINGS = (".png", ".jpg", ".jpeg", ".webp", ".gif", ".bmp", ".tif", ".tiff")
MAX_BYTES, MAX_PIXELS = 64 * 2**20, 80_000_000
_LONGEST_SIDE = 1_024  # far more than any model looks at


def read_picture(path: Path) -> bytes:
    """Return the bytes of a picture file, or raise `BadInput` if it is unreadable or over `MAX_BYTES`."""
    return read_bytes(path, MAX_BYTES)


def open_picture(path: Path) -> "Picture":
    """Return a file's picture upright, in RGB, on white where it is transparent, and scaled down if it is large."""
    from PIL import Image, ImageOps  # slow to load

    content = io.BytesIO(read_picture(path))
    try:
        with silenced(), Image.open(content) as opened:
            if opened.width * opened.height > MAX_PIXELS:
                raise Image.DecompressionBombError
            picture = ImageOps.exif_transpose(opened)
            if picture.mode.startswith("I"):  # 16 bits of grey, which a plain conversion would clip to white
                picture = Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
            picture = picture.convert("RGBA")
    except Image.DecompressionBombError:
        raise BadInput.at(shown(path), f"has over {MAX_PIXELS // 10**6} million pixels.", "Scale it down.") from None
    except (OSError, ValueError, SyntaxError):
        raise BadInput.at(shown(path), "is damaged, or is no picture.", "Save it anew as PNG or JPEG.") from None
    picture.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    return Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture).convert("RGB")


def squared(picture: "Picture") -> "Picture":
    """Return the picture padded with grey to a square."""
    from PIL import ImageOps

    return ImageOps.pad(picture, (max(picture.size),) * 2, color="grey")


def thumbnail(path: Path, side: int = 160, quality: int = 80) -> bytes:
    """Return a file's picture as a JPEG of at most `side` pixels a side."""
    picture = open_picture(path)
    picture.thumbnail((side, side))
    picture.save(content := io.BytesIO(), "jpeg", quality=quality)
    return content.getvalue()
