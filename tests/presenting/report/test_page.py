import base64
import re
import shutil

import numpy as np
import pytest

import torsiograph as tg
from tests.support.data import example
from tests.support.pages import pixels, unpacked
from torsiograph.cli import main
from torsiograph.presenting.methods.text import methods
from torsiograph.presenting.report.sentences import verdict
from torsiograph.presenting.report.view import view_data
from validation import planted


def test_the_command_reuses_figures_and_replaces_only_its_own_report(oxidized, tmp_path, capsys):
    folder = tg.hubs(oxidized).save(tmp_path / "hubs")
    for _ in range(2):
        assert main(["report", str(folder)]) == 0
    assert str(folder / "report.html") in capsys.readouterr().out
    figure = base64.b64encode((folder / "figures" / "centralities.svg").read_bytes())
    assert figure in (folder / "report.html").read_bytes()
    mine = tmp_path / "mine.html"
    mine.write_text("mine")
    assert main(["report", str(folder), "-o", str(mine)]) == 1
    assert mine.read_text() == "mine"


@pytest.mark.parametrize("runs, frames, grade", [(3, 2000, "good"), (1, 60, "poor")])
def test_the_verdict_follows_the_sampling(runs, frames, grade):
    network = tg.network(planted.angles(44, [planted.pathway()] * runs, frames))
    assert verdict(network)["grade"] == grade


def test_a_few_frames_are_never_enough():
    network = tg.network(planted.angles(3, [{}], 40))
    assert "not enough" in network.summary["sampling"]


def test_replicates_that_disagree_do_not_pass():
    runs = [planted.along(range(start, 60, 6), 0.4) for start in (0, 2, 4)]
    network = tg.network(planted.angles(60, runs))
    assert verdict(network)["grade"] == "poor"
    assert verdict(tg.paths(network, "A:1", "A:19"))["grade"] == "poor"
    assert verdict(tg.compare(network, network))["grade"] == "poor"


def test_pooled_results_have_a_report(tmp_path):
    each = (tg.information(planted.angles(44, [planted.pathway()], seed=seed)) for seed in (0, 1))
    page = tg.pool(*each).report(tmp_path / "pooled.html").read_text(encoding="utf-8")
    assert "pooled rows have enough frames" in page and "circular shifts" in page


def test_a_comparison_is_no_better_than_its_worst_state():
    def network(runs, frames, seed):
        angles = planted.angles(44, [planted.pathway()] * runs, frames, seed=seed)
        return tg.network(angles, matrix="covariance")

    good, single, short = (
        [network(3, 2000, 0), network(3, 2000, 1)],
        network(1, 6000, 2),
        network(3, 20, 3),
    )
    assert [verdict(each)["grade"] for each in (*good, single, short)] == ["good"] * 3 + ["poor"]
    assert verdict(tg.compare(*good))["grade"] == "good"
    assert verdict(tg.compare(*good, short))["grade"] == "poor"
    said = verdict(tg.compare(*good, single, names=["first", "second", "third"]))
    assert said["grade"] == "mixed" and "one run of third" in said["checks"][-1].sentence


def test_the_view_is_no_mirror_image(oxidized, change):
    for result in oxidized, change:
        own = result.protein.structure.coordinates[result.protein.anchor_atoms]
        shown = np.array(view_data(result, tg.EdgeFilter())["anchors"])
        helix = [np.linalg.det(np.diff(each[48:52], axis=0)) for each in (own, shown)]
        assert helix[1] == pytest.approx(helix[0], rel=0.02)


def test_a_report_has_names_and_no_folders(tmp_path):
    home, (topology, runs) = tmp_path / "secret-project", example("reduced")
    copies = [home / f"run{number}" / "md.xtc" for number in (1, 2)]
    for run, copy in zip(runs, copies, strict=False):
        copy.parent.mkdir(parents=True)
        shutil.copy(run, copy)
    np.save(weights := home / "weights.npy", np.linspace(1, 2, 700))
    angles = tg.read_angles(
        shutil.copy(topology, home), copies, select="A:10-21", weights=[weights] * 2
    )
    page = tg.conformations(angles).report(tmp_path / "report.html").read_text("utf-8")
    figures = map(base64.b64decode, re.findall(r'base64,(.*?)"', page))
    for text in page, unpacked(page), b"".join(figures).decode():
        assert "run1/md.xtc" in text and "secret-project" not in text


@pytest.mark.parametrize("kind", ["angles", "information", "segments", "binning", "conformations"])
def test_every_kind_has_a_page(kind, show, oxidized):
    short = tg.read_angles(oxidized, select="A:44-56", stride=3)
    result = short if kind == "angles" else getattr(tg, kind)(short)
    page = show(result)
    said = page.locator("#findings li").all_text_contents()
    sampling = result.summary.get("sampling")
    assert said == [each for each in result.findings if each != sampling] + result.notes
    assert not sampling or sampling in page.locator("#sampling li").all_text_contents()
    assert page.text_content("#answer p").strip() == " ".join(
        map(result.protein.residues.worded, result.answer())
    )
    assert (pixels(page) < 230).any(axis=2).sum() > 5000
    widths = page.locator("figure img").evaluate_all("(all) => all.map((img) => img.naturalWidth)")
    assert len(widths) == len(result.figures()) and all(widths)
    assert page.locator("#tabs button").count()
    assert page.locator("#methods li").count() == len(methods(result).references)


def test_with_no_coordinates_a_figure_is_the_opening_picture(show):
    page = show(tg.network(planted.angles(44, [planted.pathway()])))
    assert not page.locator("#view").count() and page.locator("#table tbody tr").count() == 15
    figure = page.locator("#answer + section figure")
    figure.get_by_role("button", name="Enlarge").press("Enter")
    assert figure.locator("img").bounding_box()["width"] > 1000
