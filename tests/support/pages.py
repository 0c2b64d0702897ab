"""Reading a report in a browser as a person does: by its pixels and its words."""

import base64
import gzip
import io
import re

import numpy as np
from PIL import Image

from torsiograph.presenting import palette

PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}


def unpacked(html):
    """The JSON text that holds a report's tables and 3D view."""
    return gzip.decompress(base64.b64decode(re.search(r'text/plain">(.*?)<', html)[1])).decode()


def settle(page):
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")


def pixels(page):
    """The 3D view on white, with one entry for each pixel of the page."""
    settle(page)
    address, size = page.evaluate("[view.toDataURL(), [view.clientWidth, view.clientHeight]]")
    image = Image.open(io.BytesIO(base64.b64decode(address.partition(",")[2])))
    paper = Image.new("RGBA", image.size, "white")
    return np.asarray(Image.alpha_composite(paper, image).convert("RGB").resize(size, 0), int)


def having(image, color):
    """Rows and columns of the pixels in this colour."""
    return np.argwhere(np.abs(image - 255 * np.array(palette.rgb(color))).max(axis=2) < 3)


def colored(image):
    return (np.ptp(image, axis=2) > 60).sum()


def on_page(page, spots):
    """x and y in the window of the one among these pixels of the view that lies most central."""
    y, x = spots[np.abs(spots - np.median(spots, axis=0)).sum(axis=1).argmin()].tolist()
    page.locator("#view").scroll_into_view_if_needed()
    box = page.locator("#view").bounding_box()
    return box["x"] + x, box["y"] + y


def labelled(page):
    settle(page)
    return page.get_attribute("#view", "aria-label").partition("Labelled: ")[2].split(", ")


def open_table(page, name):
    page.locator("#tabs").get_by_role("button", name=name, exact=True).click()


def heading(page, name):
    """By its name in the CSV file."""
    return page.locator(f"#table th button[title^='{name}:']")


def column(page, name):
    place = heading(page, name).evaluate("(button) => button.parentElement.cellIndex") + 1
    return page.locator(f"#table td:nth-child({place})").all_text_contents()


def found(page, search):
    """How many rows fit."""
    page.fill("#search", search)
    words = page.text_content("#row-count").split()
    return 0 if words[0] == "No" else int(words[5].strip(".").replace(",", ""))
