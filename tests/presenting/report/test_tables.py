"""The tables in a browser: searching, sorting, marking and printing."""

from dataclasses import replace

import numpy as np
import pytest

import torsiograph as tg
from tests.support import hostile_names, states
from tests.support.pages import column, found, having, heading, labelled, open_table
from torsiograph.presenting import palette
from torsiograph.presenting.report import tables


def test_a_search_finds_every_row_by_any_name(show, change):
    page, edges = show(change), change.edges
    a, b = (edges[end].str[2:].astype(int) for end in ("residue_a", "residue_b"))

    def has(*numbers):
        return a.isin(numbers) | b.isin(numbers)

    chi1 = (edges["kind_a"] == "chi1") | (edges["kind_b"] == "chi1")
    for searches, rows in (
        (["A:38", "CYS38", "cys38", "C38", "38", "a:Cys38"], has(38)),
        (["A:1"], has(1)),
        (["A:37-A:38", "Cys38–Gly37", "A:37 A:38"], has(37) & has(38)),
        (["A:33-44", "33-44"], has(*range(33, 45))),
        (["Cys38 chi1 changed"], has(38) & chi1 & edges["changed"]),
        (["A:99", "Ala38", "B:38", "-", "("], has()),
        ([""], a > 0),
    ):
        assert [found(page, each) for each in searches] == [rows.sum()] * len(searches), searches
    assert has(38).sum() == 669
    open_table(page, "residues")
    assert found(page, "Tyr35-Cys38") == 4


def test_a_table_that_is_cut_says_so_and_keeps_what_passes(show, oxidized, monkeypatch):
    monkeypatch.setattr(tables, "MOST_ROWS", 60)
    network = tg.network(tg.read_angles(oxidized, select="A:14-17"))
    page, edges = show(network), network.table("edges")
    assert 0 < edges["selected"].sum() < 60 < len(edges) and edges["selected"][60:].any()
    assert found(page, "selected") == edges["selected"].sum()
    assert f"only 60 of the {len(edges)} rows" in page.text_content("#row-count")


def test_sorting_starts_with_what_matters_and_keeps_the_focus(show, change):
    page = show(change)
    open_table(page, "residues")
    residues = change.residues.assign(residue=change.protein.residues.spoken)
    heading(page, "stabilization_q").press("Enter")
    assert column(page, "residue")[0] == "Gly36"
    page.keyboard.press("Enter")
    assert float(column(page, "stabilization_q")[0]) == pytest.approx(
        residues["stabilization_q"].max(), 1e-3
    )
    heading(page, "rmsf_b").click()
    assert heading(page, "rmsf_b").text_content() == "rmsfcut (Å)"
    page.press("#next", "Enter")
    assert column(page, "residue") == residues.nlargest(30, "rmsf_b")["residue"].tolist()[15:]
    for _ in range(5):
        page.keyboard.press("Enter")
    assert page.evaluate("document.activeElement.id") == "next" and len(column(page, "name")) == 13
    heading(page, "residue").click()
    assert column(page, "residue") == residues["residue"].tolist()[:15]


def test_a_row_marks_its_own_residues_only(show, oxidized, reduced):
    shifted = states.with_residues(reduced, lambda each: replace(each, number=each.number + 10))
    page = show(tg.compare(oxidized, shifted))
    open_table(page, "residues")
    assert found(page, "A:38") == 1 and column(page, "residue_b") == ["A:48"]
    page.click("#table tbody tr")
    assert labelled(page) == ["Cys38"]


def test_a_community_is_found_by_any_member_and_marks_them_all(show, oxidized):
    communities = tg.communities(oxidized)
    page, members = show(communities), communities.communities
    open_table(page, "groups")
    assert found(page, "A:38") == 1 and "A:38" not in column(page, "residues")[0]
    page.press("#table tbody tr", "Enter")
    own = members["community"] == members.set_index("residue")["community"]["A:38"]
    assert labelled(page) == communities.protein.residues.spoken[own].tolist()


def test_names_and_labels_stay_text(show, oxidized, tmp_path):
    first, last = f"{hostile_names.FORMULA}:14", f"{hostile_names.FORMULA}:55"
    label = "<img src=x> $a$ (b"
    (file := tmp_path / "labels.csv").write_text(
        f"residue,label,group\n14,{label},my loop\n12,,my loop\n"
    )
    page = show(tg.paths(hostile_names.renamed(oxidized), first, last).labelled(file))
    assert page.title() == "Paths: <img src=x>.pdb"
    assert "script><i>" in page.text_content("#settings")
    assert label in page.text_content("#answer") and label in labelled(page)[0]
    open_table(page, "residues")
    assert set(column(page, "name")) == {hostile_names.MARKUP}
    assert (found(page, label), found(page, "MY LOOP")) == (1, 2)
    assert not page.locator(
        "img:not(figure img), #settings b, #table b, #answer i, #legend b"
    ).count()


def test_paper_has_the_picture_its_colours_and_every_column(show, change):
    import pypdfium2

    page = show(change)
    open_table(page, "residues")
    sheets = pypdfium2.PdfDocument(page.pdf(format="A4", margin={"left": "1cm", "right": "1cm"}))
    first = np.asarray(sheets[0].render().to_pil().convert("RGB"), int)
    edges, legend = (having(part, palette.WEAKER) for part in np.hsplit(first, [400]))
    assert len(edges) > 50 and len(legend) > 20
    # Only what lies within the paper's bounds.
    lines = "\n".join(sheet.get_textpage().get_text_bounded() for sheet in sheets).splitlines()
    printed = {word for line in lines if line.startswith("Asp3 ") for word in line.split()}
    row = page.locator("#table tbody tr").nth(2).locator("td").all_text_contents()
    assert len(row) > 25 and set(row) <= printed
