import io

import numpy as np
import pytest
from PIL import Image

import torsiograph as tg
from tests.support import hostile_names
from torsiograph.presenting.methods.text import methods
from validation import planted


def pixels(page):
    """The middle of the 3D view, clear of the legend, once it has been drawn."""
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    image = Image.open(io.BytesIO(page.locator("#view").screenshot())).convert("RGB")
    return np.asarray(image, int)[40:-5, 250:-50]


def colored(image):
    return (np.ptp(image, axis=2) > 60).sum()


def column(page, name):
    place = page.locator("#table th").all_text_contents().index(name) + 1
    return page.locator(f"#table td:nth-child({place})").all_text_contents()


def test_the_view_draws_and_its_controls_work(show, oxidized):
    page = show(oxidized)
    opening = pixels(page)
    assert colored(opening) > 2000
    page.locator("#threshold").fill("200")
    bare = pixels(page)
    assert page.locator("#edge-count").text_content().startswith("0 of")
    assert colored(bare) == 0 and (bare < 230).any(axis=2).sum() > 5000
    page.select_option("#coloring", "strength")
    assert colored(pixels(page)) > 2000
    page.select_option("#coloring", "nothing")
    page.select_option("#edge-set", "side chains")
    before = pixels(page)
    assert ((before[..., 0] - before[..., 2]) > 60).sum() == colored(before) > 1000

    box = page.locator("#view").bounding_box()
    page.mouse.move(box["x"] + 900, box["y"] + 300)
    page.mouse.down()
    page.mouse.move(box["x"] + 700, box["y"] + 250, steps=3)
    page.mouse.up()
    turned = np.abs(pixels(page) - before).mean()
    page.select_option("#edge-set", "side chains")
    assert np.abs(pixels(page) - before).mean() > 3, "a redraw keeps the view as it was turned"
    page.click("#reset")
    assert np.abs(pixels(page) - before).mean() < turned / 10


def test_tables_sort_search_and_label(show, oxidized):
    hubs = tg.hubs(oxidized)
    page = show(hubs)
    by_strength = hubs.hubs.sort_values("strength", ascending=False)["residue"].tolist()
    page.get_by_role("button", name="strength", exact=True).click()
    assert column(page, "residue") == by_strength[:15]
    page.click("#next")
    assert column(page, "residue") == by_strength[15:30]
    page.get_by_role("button", name="residue", exact=True).click()
    assert column(page, "residue") == [f"A:{number}" for number in range(1, 16)]
    page.fill("#search", "a:5")
    assert column(page, "name") == ["CYS"]
    page.click("#table tbody tr")
    assert page.locator("#view .annotation-text").text_content() == "A:5"
    page.get_by_role("button", name="residue_edges").click()
    assert "A:55" in column(page, "residue_b")


@pytest.mark.parametrize(
    "kind", ["angles", "information", "segments", "binning", "compare", "communities"]
)
def test_every_kind_has_a_report(kind, show, oxidized, reduced):
    short = oxidized.angles.take(frames=slice(0, None, 3))
    arguments = {"compare": (oxidized, reduced), "communities": (oxidized,)}.get(kind, (short,))
    result = short if kind == "angles" else getattr(tg, kind)(*arguments)
    page = show(result)
    said = page.locator("#findings li").all_text_contents()
    sampling = result.summary.get("sampling")
    assert said == [each for each in result.findings if each != sampling] + result.notes
    assert not sampling or sampling in page.locator("#sampling li").all_text_contents()
    assert "sampling" in page.locator("#sampling h2").text_content()
    assert (pixels(page) < 230).any(axis=2).sum() > 5000
    widths = page.locator("figure img").evaluate_all("(all) => all.map((img) => img.naturalWidth)")
    assert len(widths) == len(result.figures()) and all(widths)
    assert page.locator("#tabs button").count() and page.locator("#table tbody tr").count()
    assert page.locator("#methods li").count() == len(methods(result).references)


def test_names_stay_text(show, oxidized):
    first, last = f"{hostile_names.FORMULA}:14", f"{hostile_names.FORMULA}:55"
    page = show(tg.paths(hostile_names.renamed(oxidized), first, last))
    assert page.title() == "Paths: <img src=x>.pdb"
    assert hostile_names.MARKUP in page.locator("#settings dd").all_text_contents()
    assert f"from {first}" in page.locator("#legend").text_content()
    page.get_by_role("button", name="residues", exact=True).click()
    assert set(column(page, "name")) == {hostile_names.MARKUP}
    assert not page.locator("h1 img, #settings b, #table b").count()


def test_angles_without_coordinates_have_a_report_without_a_view(show):
    page = show(tg.network(planted.angles(44, [planted.pathway()])))
    assert not page.locator("#view").count()
    assert len(column(page, "weight")) == 15
