"""Labels files as people type them and spreadsheets save them."""

import pytest

import torsiograph as tg
from torsiograph.io.labels.matching import MOST_GROUPS, LabelFile
from torsiograph.model.residues import Residue, Residues

PLAIN = "residue,label,group\nA:46,3.49,TM3\nA:47,3.50,TM3\nA:47,,α site\nA:60-61,,ICL2\n"
WORDS = {
    "A:46": ("3.49", "TM3"),
    "A:47": ("3.50", "TM3", "α site"),
    "A:60": ("", "ICL2"),
    "A:61": ("", "ICL2"),
}


def protein(chains="A", size=99):
    return Residues(
        Residue(chain, number, "", "ASP", "D", number)
        for chain in chains
        for number in range(1, size + 1)
    )


@pytest.fixture
def applied(tmp_path):
    def apply(text, residues=None):
        path = tmp_path / "labels.csv"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        found, notes = LabelFile.read(path).apply(residues or protein())
        words = {each.id: (each.label, *each.groups) for each in found}
        return {id: own for id, own in words.items() if any(own)}, " ".join(notes)

    return apply


@pytest.mark.parametrize(
    "text",
    [
        PLAIN,
        PLAIN.encode("utf-8-sig"),
        PLAIN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
        PLAIN.replace("\n", "\r"),
        "sep=;\n" + PLAIN.replace(",", ";").replace("3.49", "3,49").replace("3.50", "3,5"),
        PLAIN.replace("3.50", "3.5"),
        "My receptor,,\n,,\n" + PLAIN.upper()[:20] + PLAIN[20:].replace(",", " , ") + ",,\n\n",
        "Group,note,Residue,Label\nTM3,x,D46,3.49\nTM3; α site,,Asp 47,'3.50\nICL2,,60 – 61\n",
        'chain,residue,label,group\nA,46.0,3.49,TM3\nA,47,3.50,"TM3;α\u00a0site"\nA,"60,61",,ICL2',
    ],
)
def test_every_form_gives_the_same_words(applied, text):
    assert applied(text)[0] == WORDS


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ({10: "1.5", 40: "2.5", 70: "3.5"}, "1.50 2.50 3.50"),
        ({10: "2.5", 40: "3.32", 48: "3.4", 90: "5.461"}, "2.50 3.32 3.40 5.461"),
        ({40: "3.4", 50: "3.5"}, "3.40 3.50"),
        ({14: "3.4", 15: "3.5", 16: "3.6"}, "3.4 3.5 3.6"),
        ({18: "1.8", 19: "1.9", 21: "1.11"}, "1.8 1.9 1.11"),
        ({10: "1.2", 40: "2.7"}, "1.2 2.7"),
        ({46: "3.49", 47: "'3.5"}, "3.49 3.5"),
    ],
)
def test_a_lost_zero_returns_only_where_it_was_one(applied, given, expected):
    rows = "".join(f"{number},{label}\n" for number, label in given.items())
    words, notes = applied(f"residue,label\n{rows}")
    assert " ".join(label for (label,) in words.values()) == expected
    assert bool(notes) == (expected != " ".join(given.values()).replace("'", ""))


def test_an_unknown_residue_is_named_and_the_rest_are_kept(applied):
    words, notes = applied(PLAIN + "B:7,x,\nGlu50,y,\nhelix 3,z,\n")
    assert words == WORDS
    assert "B:7 (line 6), Glu50 (line 7; A:50 is Asp50), helix3 (line 8)" in notes


def test_a_chain_column_keeps_a_label_off_another_chain(applied):
    words, notes = applied("chain,residue,label\nA,5,x\nB,6,y\n")
    assert words == {"A:5": ("x",)} and "B:6" in notes


def test_what_cannot_be_seen_is_dropped(applied):
    assert applied('residue,label\n5,"a\x1b[2J\n\u202eb"\n')[0] == {"A:5": ("a[2J b",)}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("A:5,x\n", "no row of headings"),
        ("residue,label\n", "gives no residue a label"),
        ("residue,label\n500,x\n", r"500 \(line 2\).*A:1 to A:99"),
        ("residue,label\nGlu5,x\nLys6,y\nAsp7,z\nG8,w\n", "Most names .* do not fit .*A:5 is Asp5"),
        ("residue,label\n5,x\n4-5,y\n", "A:5 as x on line 2 and as y on line 3"),
        ("residue,label\n5,3,50\n", "line 2: there are more cells"),
        ("residue,label\n,x\n", "line 2: x has no residue"),
        ("residue,group,group\n5,x,y\n", "two columns group"),
        ("residue;label\n5;Mrz 50\n", "line 2: the label Mrz 50 is a date"),
        ('residue,label\n5,"x\n6,y\n', "line 2.*double quote"),
        ("residue,label\n5,Å\n".encode("cp1252"), "Save it as CSV UTF-8"),
        (b"PK\x03\x04", "is a workbook"),
        ("residue,group\n" + "".join(f"5,{n}\n" for n in range(MOST_GROUPS + 1)), "the limit is"),
    ],
    ids=lambda value: str(value)[:25],
)
def test_a_refusal_names_the_file_and_the_cause(applied, text, cause):
    with pytest.raises(tg.TorsiographError, match=cause) as refusal:
        applied(text)
    assert "labels.csv" in str(refusal.value)


def test_a_number_without_a_chain_goes_to_like_chains_only(applied):
    assert applied("residue,label\n5,x\n", protein("AB"))[0] == {"A:5": ("x",), "B:5": ("x",)}
    unlike = Residues([*protein("AB")[:-1], Residue("B", 99, "", "GLY", "G", 99)])
    with pytest.raises(tg.TorsiographError, match="line 2: 5 is ambiguous"):
        applied("residue,label\n5,x\n", unlike)
