"""The manual's pages, as the tests follow them."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]


def blocks(page):
    """Each fenced block's language and text. The page's path starts from the project's root."""
    return re.findall(r"^```(\w+)\n(.*?)^```", (ROOT / page).read_text("utf-8"), re.DOTALL | re.MULTILINE)
