"""A network whose names would run, if a page or a spreadsheet let them."""

import csv
from dataclasses import replace

import torsiograph as tg
from torsiograph.model.residues import Residues

FORMULA, MARKUP = "=1+1", "<b>&amp;</b></script><i>"
LABEL = '=$x^$ <b>[exit]{"\\α'
# Each way to name residues under `write_labels`, with the numbers that it stands for.
NAMED = {
    "C14": {14},
    "3.50": {14},
    "Cys14[3.50]": {14},
    "Cys14-Ala16": {14, 15, 16},
    "helix": {20, 21},  # to VMD it means other residues
    "Na+ site": {35, 36},
    LABEL: {30},
}


def write_labels(path):
    rows = [
        ("14", "3.50", ""),
        ("30", LABEL, ""),
        ("20-21", "", "helix"),
        ("35-36", "", "Na+ site"),
    ]
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("residue", "label", "group"), *rows])


def renamed(network):
    """The network of BPTI again, with a formula and markup for its chain, names and file."""
    angles = network.angles
    residues = Residues(
        replace(residue, chain=FORMULA, name=MARKUP) for residue in angles.protein.residues
    )
    protein = replace(angles.protein, residues=residues)
    inputs = {"topology": "<img src=x>.pdb", "replicates": [f"{MARKUP}.xtc"] * 3}
    return tg.network(
        tg.Angles.assemble(protein, angles.replicates, inputs=inputs, settings=angles.settings)
    )
