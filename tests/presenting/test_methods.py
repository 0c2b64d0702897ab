"""The methods text tells of every option that shaped a result."""

import re
from dataclasses import replace

import msgspec
import numpy as np
import pytest

import torsiograph as tg
from tests.support import molecules
from tests.support.data import example
from torsiograph.catalogue import catalogue
from torsiograph.presenting.methods.text import UNWORDED, methods
from validation import planted

# Options that leave the numbers as they are.
NO_PART_OF_THE_METHOD = {"output", "overwrite", "no_figures", "jobs", "scheduler", "csv", "labels"}
# The data, of which the text gives the amount and the report's settings the names.
INPUTS = {"topology", "trajectories", "result", "results", "result_a", "result_b"}
BIAS = {"weights": ["{folder}/bias.dat"] * 3, "temperature": 310}
# For each option: an operation, its arguments, and the words that they bring to its methods.
CASES = {
    "join": ("angles", {"join": True}, "joined as parts of one run"),
    "select": ("angles", {"select": "A:12-15"}, "residues were A:12-15"),
    "include": ("angles", {"include": "omega"}, "peptide bond gave its ω"),
    "copies": (
        "angles",
        {"topology": "{folder}/dimer.pdb", "trajectories": [], "copies": "A,B"},
        "copies A and B of each run",
    ),
    "start": ("angles", {"start": 100}, "every frame after the first 100"),
    "stop": ("angles", {"stop": 300}, "every frame among the first 300"),
    "stride": ("angles", {"stride": 4}, "1 frame in 4"),
    "timestep": ("angles", {"timestep": 2.5}, "2.5 ps apart"),
    "weights": ("angles", {"weights": ["{folder}/w.npy"] * 3}, "weighted (w.npy"),
    "weight_column": (
        "angles",
        {"weights": ["{folder}/two.dat"] * 3, "weight_column": "mine"},
        "column mine",
    ),
    "temperature": ("angles", BIAS, "at 310 K"),
    "energy_unit": ("angles", {**BIAS, "energy_unit": "kcal/mol"}, "in kcal/mol"),
    "normalize": ("angles", {**BIAS, "normalize": "together"}, "normalized over all runs"),
    "conformation": (
        "angles",
        {"topology": "{folder}/conformations", "trajectories": [], "conformation": 2},
        "frames of conformation 2",
    ),
    "no_fold": ("angles", {"no_fold": True}, "kept a period of 360°"),
    "matrix": ("network", {"matrix": "correlation"}, "taken as the correlation matrix"),
    "features": ("network", {"features": "contacts"}, "joined residues by their contacts"),
    "fit": ("network", {"features": "positions", "fit": "A:48-52"}, "by the residues A:48-52"),
    "estimator": ("network", {"estimator": "regularized"}, "The inverse was regularized"),
    "information.bins": ("information", {"bins": 4}, "4 equal-sample bins"),
    "binning": ("information", {"binning": "equal-width"}, "3 equal-width bins"),
    "information.seed": ("information", {"seed": 7}, "seed was 7"),
    "segments.bins": ("segments", {"bins": 2}, "2 equal-sample bins"),
    "segments.seed": ("segments", {"seed": 7}, "seed 7"),
    "block_kl": ("segments", {"block_kl": 30}, "over 30 nats"),
    "binning.seed": ("binning", {"seed": 7}, "seed 7"),
    "pool.seed": ("pool", {"seed": 7}, "cross-validation (seed 7)"),
    "conformations.count": ("conformations", {"count": 3}, "number of groups (3)"),
    "more": ("compare", {"more": ["{folder}/third"]}, "second and third were each compared"),
    "hubs.more": ("hubs", {"more": ["{folder}/contacts"]}, "networks of dihedrals and contacts"),
    "within": ("hubs", {"within": 9}, "within 9 Å"),
    "neighbours": ("hubs", {"neighbours": "keep"}, "kept as they were"),
    "by": ("hubs", {"by": "strength"}, "ranked by strength"),
    "resolution": ("communities", {"resolution": 1.5}, "resolution of 1.5"),
    "from_": ("paths", {"from_": "A:11"}, "from A:11"),
    "to": ("paths", {"to": "A:17"}, "to A:17"),
    "paths.count": ("paths", {"count": 3}, "3 shortest"),
    "radius": ("paths", {"to": "near:A:19", "radius": 3.5}, "heavy atom within 3.5 Å"),
}
PART = "A:10-19"


@pytest.fixture(scope="module")
def folder(oxidized, reduced, tmp_path_factory):
    folder = tmp_path_factory.mktemp("methods")
    np.save(folder / "w.npy", np.linspace(1, 2, 700))
    np.savetxt(folder / "bias.dat", np.linspace(0, 1, 700), header="bias", comments="")
    np.savetxt(folder / "two.dat", np.ones((700, 2)), header="mine other", comments="")
    dimer = molecules.atoms() + molecules.atoms(shift=(60, 0, 0), chain="B")
    molecules.written(folder / "dimer.pdb", molecules.pdb_text(dimer))
    first, second = (tg.read_angles(state, select=PART) for state in (oxidized, reduced))
    results = {
        "first": tg.network(first),
        "second": tg.network(second),
        "third": tg.network(tg.read_angles(second, start=50)),
        "conformations": tg.conformations(second, count=2),
        "contacts": tg.network(first, features="contacts"),
        "mi-1": tg.information(first),
        "mi-2": tg.information(second),
    }
    for name, result in results.items():
        result.save(folder / name, figures=False)
    return folder


@pytest.fixture(scope="module")
def told(folder):
    topology, runs = example("oxidized")
    usual = {
        **{"topology": topology, "trajectories": runs, "select": "A:47-54"},
        **{"result": folder / "first", "results": [folder / "mi-1", folder / "mi-2"]},
        **{"result_a": folder / "first", "result_b": folder / "second"},
        **{"from_": "A:10", "to": "A:19", "block_kl": 20},
        **{"output": folder / "out", "overwrite": True, "no_figures": True},
    }

    def placed(value):
        if isinstance(value, list):
            return list(map(placed, value))
        return value.format(folder=folder) if isinstance(value, str) else value

    def run(name, arguments):
        operation = catalogue()[name]
        taken = {each.name: usual[each.name] for each in operation.parameters if each.name in usual}
        if "topology" in arguments:
            del taken["select"]
        operation.call(taken | {key: placed(value) for key, value in arguments.items()})
        return str(methods(tg.load(folder / "out")))

    return run


def test_every_option_has_a_case():
    missing = [
        f"{name} --{parameter.spoken}"
        for name, operation in catalogue().items()
        if operation.function.__module__.startswith("torsiograph.analyses.")
        for parameter in operation.parameters
        if not {parameter.name, f"{name}.{parameter.name}"}
        & {*CASES, *INPUTS, *NO_PART_OF_THE_METHOD}
    ]
    assert not missing, (
        "An option that shapes a result must be told in its methods. Store it in the result's "
        "settings; write its sentence in the analysis's methods.py, or in "
        "presenting/methods/frames.py if it chooses frames or dihedrals; and add it to CASES here. "
        "If it changes no number, add it to NO_PART_OF_THE_METHOD."
    )


@pytest.mark.parametrize("option", CASES)
def test_an_option_is_told(option, told, folder):
    name, arguments, words = CASES[option]
    text = told(name, arguments)
    assert words in text
    assert UNWORDED not in text, "Write a sentence from this setting."
    assert str(folder) not in text and "\0" not in text


def test_options_that_were_not_used_are_not_told(told):
    text = "".join(told(name, {}) for name in {name for name, _, _ in CASES.values()})
    assert [words for _, _, words in CASES.values() if words in text] == []


def test_a_setting_that_has_no_sentence_is_listed(oxidized):
    meta = msgspec.structs.replace(oxidized.meta, settings={**oxidized.settings, "top": 3})
    assert f"{UNWORDED} top = 3." in str(methods(replace(oxidized, meta=meta)))


def test_each_matrix_has_its_own_text_and_cites_what_it_used(oxidized):
    angles = tg.read_angles(oxidized, select=PART)
    kinds = "inverse", "covariance", "correlation", "partial", "mi"
    texts = {kind: methods(tg.network(angles, matrix=kind)) for kind in kinds}
    assert len(set(map(str, texts.values()))) == len(kinds)
    for kind, text in texts.items():
        cited = re.findall(r"\[(\d+)\]", " ".join(text.paragraphs))
        assert list(dict.fromkeys(map(int, cited))) == list(range(1, len(text.references) + 1))
        assert ("Wavelet" in str(text)) == (kind != "mi")
        assert ("invert" in str(text)) == (kind in ("inverse", "partial"))
    bare = tg.network(planted.angles(44, [planted.pathway()], 100))
    assert "Y. Chen" in str(methods(bare)) and "Y. Chen" not in str(methods(oxidized))
    assert f"a share of {1 - oxidized.meta.plain_share:.0%}" in str(methods(oxidized))


def test_each_state_keeps_its_own_choices_down_to_a_graph(folder):
    first, third = tg.load(folder / "first"), tg.load(folder / "third")
    change = tg.compare(first, third, names=["wild", "late"])
    for result in change, tg.hubs(change):
        text = str(methods(result))
        assert (
            "2,100 frames from 3 runs of wild" in text and "1,950 frames from 3 runs of l" in text
        )
        assert "For late, each run gave every frame after the first 50." in text
        assert f"The residues were {PART}." in text and UNWORDED not in text


def test_a_choice_within_a_choice_tells_both(oxidized):
    angles = tg.read_angles(tg.read_angles(oxidized, start=100, select=PART), stride=2, select="A")
    text = str(methods(angles))
    assert "every frame after the first 100, and of those 1 frame in 2" in text
    assert f"{PART}, and of those A" in text and UNWORDED not in text


def test_a_comparison_of_information_tells_its_bins(folder):
    text = str(methods(tg.compare(tg.load(folder / "mi-1"), tg.load(folder / "mi-2"))))
    assert "3 equal-sample bins" in text and "covariance" not in text and UNWORDED not in text
