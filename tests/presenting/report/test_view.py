"""The 3D view in a browser: by mouse, finger and key, on a phone and on paper."""

import re
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

import torsiograph as tg
from tests.support.pages import PHONE, colored, having, labelled, on_page, pixels, settle
from torsiograph.presenting import palette


def drawn_width(image):
    return np.ptp(np.nonzero((image < 230).any(axis=2))[1])


def test_pointing_tells_of_a_residue_and_of_an_edge(show, change):
    page = show(change)
    edges = change.edges.query("changed")
    page.mouse.move(*on_page(page, having(pixels(page), palette.WEAKER)))
    ends, size, q = page.text_content("#tip").split("\n")
    spoken = change.protein.residues.spoken_of
    pairs = zip(
        spoken(edges["residue_a"]), spoken(edges["residue_b"]), edges["difference"], strict=True
    )
    sizes = [abs(each) for a, b, each in pairs if re.fullmatch(f"{a} .+ – {b} .+", ends)]
    assert pytest.approx(float(size.split()[-1]), rel=1e-3) in sizes and float(q[3:]) <= 0.05

    page.locator("#threshold").fill("0")
    image = pixels(page)
    spot = on_page(page, np.argwhere(image[..., 0] - image[..., 1] > 80))
    page.mouse.move(*spot)
    value = change.residues.set_index("residue")["stabilization"]["A:36"]
    assert page.text_content("#tip").startswith(f"Gly36\nstabilization: {value:.4g}")
    page.mouse.click(*spot)
    assert labelled(page) == ["Gly36"]
    page.mouse.move(5, 5)
    assert not page.text_content("#tip")


def test_controls_change_the_picture_and_keep_the_zoom(show, oxidized):
    page = show(oxidized)
    opening = pixels(page)
    assert colored(opening) > 2000
    assert "Inverse covariance (1/rad²)" in " ".join(
        page.locator("#legend text").all_text_contents()
    )
    page.locator("#threshold").fill("0")
    bare = pixels(page)
    assert colored(bare) == 0 and drawn_width(bare) > 400
    assert "rad²" not in page.text_content("#legend") and "backbone" in page.text_content("#legend")
    page.focus("#view")
    for key in "-", "-", "ArrowLeft":
        page.keyboard.press(key)
    small = pixels(page)
    assert drawn_width(small) < 0.75 * drawn_width(bare)
    page.select_option("#coloring", "strength")
    assert colored(pixels(page)) > 1000
    page.select_option("#coloring", "nothing")
    np.testing.assert_array_equal(pixels(page), small)
    page.click("#reset")
    np.testing.assert_array_equal(pixels(page), bare)

    x, y = on_page(page, np.array([[200, 300]]))
    page.mouse.move(x, y)
    page.mouse.wheel(0, 50)
    # The wheel is the page's until the view is chosen. Its policy forbids `wait_for_function`.
    assert any(settle(page) or page.evaluate("scrollY > 0") for _ in range(600))
    page.mouse.down()
    page.mouse.move(x + 150, y, steps=3)
    page.mouse.up()
    assert drawn_width(pixels(page)) < 0.9 * drawn_width(bare)


def test_edges_that_fail_their_test_are_told_apart(show, oxidized):
    page = show(oxidized)
    page.select_option("#edge-set", "side chains")
    assert "all significant" in page.text_content("#edge-count")
    passing = pixels(page)
    page.locator("#threshold").fill("40")
    shown, failing = map(
        int, re.match(r"(\d+) of .*; (\d+) not sig", page.text_content("#edge-count")).groups()
    )
    apart = int(
        re.search(r"(\d+) or more", " ".join(page.locator("#legend text").all_text_contents()))[1]
    )
    selected = oxidized.edges(kinds="sidechain", separation=apart).query("selected")
    assert shown - failing == len(selected.groupby(["residue_a", "residue_b"]))
    more = pixels(page)
    assert colored(more) <= colored(passing) and (more != passing).any(axis=2).sum() > 1000


def test_the_slider_claims_a_threshold_only_where_there_is_one(show, oxidized):
    paths = tg.paths(oxidized, "A:14", "A:55")
    page, usage = show(paths), paths.table("residue_edges")["usage"]
    for stop in range(1, 20, 3):
        page.locator("#threshold").fill(str(stop))
        if claim := re.search(r"≥ (\S+)", page.text_content("#edge-count")):
            assert (usage >= float(claim[1]) - 1e-6).sum() == stop
    page.locator("#threshold").fill(page.get_attribute("#threshold", "max"))
    assert page.text_content("#edge-count").startswith(
        "{0} of {0}; Share".format((usage > 0).sum())
    )


def test_the_keyboard_reaches_the_residues(show, change):
    page = show(change)
    page.locator("#answer a").last.focus()
    for key in "Tab", "n", "n", "n", "p", "Enter":
        page.keyboard.press(key)
    assert page.text_content("#tip").startswith("Pro2\n") and labelled(page) == ["Pro2"]
    page.locator("#answer").get_by_text("Ala16").press("Enter")
    assert labelled(page) == ["Ala16"]


def test_a_phone_frames_everything_and_takes_fingers(show, oxidized, reduced):
    long = "a_state_with_a_name_that_is_much_longer_than_any_phone_is_wide_"
    page = show(tg.compare(oxidized, reduced, names=[f"{long}1", f"{long}2"]), **PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert (
        min(page.locator("#settings dd").evaluate_all("(all) => all.map((dd) => dd.clientWidth)"))
        > 180
    )
    image = pixels(page)
    assert (image[[0, -1]] == 255).all() and (image[:, [0, -1]] == 255).all()
    edges = having(image, palette.WEAKER)
    assert drawn_width(image) > 280 and len(edges) > 100
    x, y = on_page(page, edges)
    page.touchscreen.tap(x, y)
    assert page.text_content("#tip") and set(labelled(page)) <= set(
        page.text_content("#tip").split()
    )
    page.click("#reset")

    fingers = page.context.new_cdp_session(page)
    x, y = on_page(page, np.array([[170, 180]]))

    def touch(*moves):
        for kind, xs in zip(["touchStart"] + ["touchMove"] * len(moves), moves, strict=False):
            points = [{"x": x + dx, "y": y, "id": id} for id, dx in enumerate(xs)]
            fingers.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        fingers.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    def spread(image):
        return having(image, palette.WEAKER).mean(axis=0) - (170, 180)

    touch((-100, 100), (-75, 75), (-50, 50))
    np.testing.assert_allclose(spread(pixels(page)), spread(image) / 2, atol=6)
    touch((0,), (80,), (160,))
    assert abs(spread(pixels(page))[1] - spread(image)[1] / 2) > 20


def test_the_picture_and_the_figures_are_saved_whole(show, change):
    page = show(change)

    def saved(button):
        with page.expect_download() as waiting:
            page.locator(button).first.click()
        return waiting.value.path()

    def words(file):
        return {each.text for each in ElementTree.parse(file).iterfind(".//{*}text")}

    assert {"weaker in cut", "Stabilization", "Gly36"} <= words(saved("#save-svg"))
    picture = np.asarray(Image.open(saved("#save-png")).convert("RGB"), int)
    edges, legend = (having(part, palette.WEAKER) for part in np.hsplit(picture, [2300]))
    assert picture.shape[1] == 3000 and len(edges) > 5000 and len(legend) > 1000
    assert {"From intact to cut", "Gly36"} <= words(saved("figure .svg"))
    assert max(Image.open(saved("figure .png")).size) == 3000


def test_a_view_shows_in_a_notebooks_frame(show, oxidized, tmp_path):
    view = oxidized.view("strength", top=3, kinds="chi1-chi1")
    (file := tmp_path / "cell.html").write_text(
        f"<meta charset=utf-8>{view._repr_html_()}", "utf-8"
    )
    frame = show(file).frames[-1]
    settle(frame)
    assert frame.text_content("#edge-count").startswith("3 of")
    assert frame.input_value("#coloring") == "strength" and colored(pixels(frame)) > 2000
    assert frame.evaluate("document.documentElement.scrollHeight") == view.height
