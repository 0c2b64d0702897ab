"""How residues are printed, and every way to name them."""

import pytest

import torsiograph as tg
from torsiograph.model.amino_acids import code_by_name
from torsiograph.model.residues import Residue, Residues

NAMES = "MET ASP HID SER CYX LYS"


def chain(name, names=NAMES):
    return [
        Residue(name, 1 + place, "", each, code_by_name(each), place)
        for place, each in enumerate(names.split())
    ]


def ids(residues, selection):
    return " ".join(residues.ids[residues.select(selection)])


def test_people_see_the_amino_acid_and_not_the_force_field():
    assert " ".join(Residues(chain("A")).spoken) == "Met1 Asp2 His3 Ser4 Cys5 Lys6"


@pytest.mark.parametrize(
    ("other", "spoken"),
    [
        (Residue("A", 52, "A", "GLY", "G", 9), "Gly52A"),
        (Residue("A", -3, "", "GLY", "G", 9), "Gly-3"),
        (Residue("A", 65, "", "SEP", "S", 9), "SEP65"),
        (Residue("A", 9, "", "DG", "G", 9, "C1'"), "DG9"),
        (Residue("A", 9, "", "DC5", "X", 9, "C1'"), "DC5_9"),
        (Residue("A", 401, "", "4VO", "X", 9, "C7"), "4VO401"),
        (Residue("B", 2, "", "ASP", "D", 9), "B:Asp2"),
        (Residue.from_id("A:9"), "A:9"),
    ],
)
def test_what_is_printed_can_be_typed(other, spoken):
    plain = Residues([*chain("A"), other])
    assert plain.spoken[-1] == spoken
    for residues in plain, plain.labelled([f"a, {n} ]" for n in range(7)], [()] * 7):
        assert [residues.find(name) for name in residues.spoken] == list(range(7))
        assert ids(residues, ", ".join(residues.spoken)) == " ".join(residues.ids)


@pytest.mark.parametrize("text", ["A:3", "3", "His3", "HIS3", "HID3", "H3", "h3", "A:H3", "A:His3"])
def test_a_residue_answers_to_each_of_its_names(text):
    assert Residues(chain("A")).find(text) == 2


@pytest.mark.parametrize("text", ["Asp2-Ser4", "D2-S4", "A:Asp2-Ser4", "A:Asp2-A:Ser4", "D2-4"])
def test_a_range_may_have_names(text):
    assert ids(Residues(chain("A")), text) == "A:2 A:3 A:4"


def test_a_wrong_name_is_refused_with_the_right_one():
    with pytest.raises(tg.TorsiographError, match="no residue Glu2: A:2 is Asp2"):
        Residues(chain("A")).find("Glu2")


def test_a_name_tells_chains_apart_only_if_they_differ():
    residues = Residues(chain("A") + chain("B", "MET GLU"))
    assert ids(residues, "D2,E2") == "A:2 B:2"
    with pytest.raises(tg.TorsiographError, match="Met1 is ambiguous: it fits A:1, B:1"):
        residues.find("Met1")


@pytest.fixture(scope="module")
def labelled():
    groups = [["S4"], ["S4", "TM 3, inner"], ["TM 3, inner"], [], ["A"], ["S4"]]
    return Residues(chain("A")).labelled(["", "3.49", "3.50", "3.51", "1", "6"], groups)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("3.50", "A:3"),
        ("A:3.50", "A:3"),
        ("3.49-3.51", "A:2 A:3 A:4"),
        ("Asp2[3.49]-Cys5", "A:2 A:3 A:4 A:5"),
        ("tm 3, inner, 6", "A:2 A:3 A:6"),
        ("group:S4", "A:1 A:2 A:6"),
        ("label:1", "A:5"),
        ("A:1", "A:1"),
        ("A:", "A:1 A:2 A:3 A:4 A:5 A:6"),
    ],
)
def test_labels_and_groups_select(labelled, text, expected):
    assert ids(labelled, text) == expected


@pytest.mark.parametrize(
    ("text", "cure"),
    [("S4", "group:S4 for .* A:4 for"), ("1", "label:1 for Cys5.* A:1 for"), ("A", "or A: for")],
)
def test_a_word_with_two_meanings_is_refused(labelled, text, cure):
    with pytest.raises(tg.TorsiographError, match=f"ambiguous. .*{cure}"):
        labelled.select(text)


def test_in_a_dimer_a_label_needs_its_chain_and_a_group_does_not():
    residues = Residues(chain("A", "MET ASP") + chain("B", "MET ASP"))
    residues = residues.labelled(["", "3.32"] * 2, [["TM3"]] * 4)
    assert ids(residues, "TM3") == "A:1 A:2 B:1 B:2"
    assert (ids(residues, "B:TM3"), ids(residues, "B:3.32")) == ("B:1 B:2", "B:2")
    with pytest.raises(tg.TorsiographError, match="Name the chain"):
        residues.select("3.32")
