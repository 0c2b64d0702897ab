"""The ideal side chains and their rotamers, in Å and degrees."""

from collections.abc import Mapping
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from torsiograph.model.amino_acids import ALPHA, BETA
from torsiograph.numerics.geometry import vectors

# Beyond Cβ: an atom, the one that holds it, their distance, the angle there, and the dihedral,
# which is χ1 to χ4 (a to d) plus a number of degrees.
_PHENYL = (
    "CG CB 1.51 113.8 a; CD1 CG 1.39 120.7 b; CD2 CG 1.39 120.7 b+180; CE1 CD1 1.39 120.8 180; "
    "CE2 CD2 1.39 120.8 180; CZ CE1 1.39 120.0 0"
)
_CHAIN = "CG CB 1.52 114.0 a; "
_GEOMETRY = {
    "A": "",
    "S": "OG CB 1.42 111.0 a",
    "C": "SG CB 1.81 114.0 a",
    "T": "OG1 CB 1.43 109.5 a; CG2 CB 1.52 111.0 a-120",
    "V": "CG1 CB 1.52 110.5 a; CG2 CB 1.52 110.5 a+123",
    "I": "CG1 CB 1.53 110.4 a; CG2 CB 1.53 110.5 a-123; CD1 CG1 1.52 113.9 b",
    "L": "CG CB 1.53 116.2 a; CD1 CG 1.52 110.7 b; CD2 CG 1.52 110.7 b+123",
    "P": "CG CB 1.50 104.2 a; CD CG 1.51 104.8 b",
    "D": "CG CB 1.52 112.8 a; OD1 CG 1.25 118.6 b; OD2 CG 1.25 118.6 b+180",
    "N": "CG CB 1.52 112.8 a; OD1 CG 1.23 120.8 b; ND2 CG 1.33 116.5 b+180",
    "M": _CHAIN + "SD CG 1.81 112.7 b; CE SD 1.79 100.8 c",
    "E": _CHAIN + "CD CG 1.52 112.8 b; OE1 CD 1.25 118.6 c; OE2 CD 1.25 118.6 c+180",
    "Q": _CHAIN + "CD CG 1.52 112.8 b; OE1 CD 1.23 120.8 c; NE2 CD 1.33 116.5 c+180",
    "K": _CHAIN + "CD CG 1.52 111.5 b; CE CD 1.52 111.5 c; NZ CE 1.49 111.9 d",
    "R": _CHAIN + "CD CG 1.52 111.5 b; NE CD 1.46 112.0 c; CZ NE 1.33 124.5 d; "
    "NH1 CZ 1.33 120.5 0; NH2 CZ 1.33 119.7 180",
    "H": "CG CB 1.50 113.7 a; ND1 CG 1.38 122.7 b; CD2 CG 1.36 131.2 b+180; "
    "CE1 ND1 1.32 109.3 180; NE2 CD2 1.37 107.2 180",
    "F": _PHENYL,
    "Y": _PHENYL + "; OH CZ 1.38 120.0 180",
    "W": "CG CB 1.50 113.8 a; CD1 CG 1.37 127.0 b; CD2 CG 1.43 126.7 b+180; "
    "NE1 CD1 1.38 110.2 180; CE2 CD2 1.41 107.2 180; CE3 CD2 1.40 133.9 0; "
    "CZ2 CE2 1.39 122.4 180; CZ3 CE3 1.39 118.8 180; CH2 CZ2 1.37 117.5 0",
}

# A dihedral's wells, each with what it costs in kJ/mol. That only decides between rotamers that
# clash about equally, in favour of the commoner.
Wells = dict[int, float]
_CHI1: Wells = {-65: 0, 180: 1, 62: 3}
_STAGGERED: Wells = {180: 0, -65: 2, 65: 3}
_PHENYL_CHI2: Wells = {90: 0, 70: 0.5, 110: 0.5, 50: 3, 130: 2, 150: 4}
_FIVE_RING_CHI2: Wells = {90: 0, 110: 0.5, 70: 0.5, -90: 0, -110: 0.5, -70: 0.5, 0: 3, 170: 3}
_CARBOXYL: Wells = {0: 0, -30: 0, 30: 0.5, -60: 1, 60: 1, 90: 2}
_AMIDE: Wells = _CARBOXYL | {-90: 2, 120: 2, -120: 2, 150: 3, -150: 3, 180: 3}
_WELLS: dict[str, tuple[Wells, ...]] = {
    "A": (),
    "S": ({62: 0, -65: 1, 180: 1.5},),
    "C": (_CHI1,),
    "T": ({-60: 0, 60: 0, -172: 4},),
    "V": ({175: 0, -62: 3, 63: 5},),
    "I": ({-62: 0, 62: 3, -170: 5}, {170: 0, -60: 2, 70: 4}),
    "L": ({-65: 0, -177: 1, 62: 10}, {175: 0, 65: 0}),
    "D": (_CHI1, _CARBOXYL),
    "N": (_CHI1, _AMIDE),
    "M": (_CHI1, _STAGGERED, {-70: 0, 70: 0, 180: 1}),
    "E": (_CHI1, _STAGGERED, _CARBOXYL),
    "Q": (_CHI1, _STAGGERED, _AMIDE),
    "K": (_CHI1, _STAGGERED, _STAGGERED, _STAGGERED),
    "R": (_CHI1, _STAGGERED, _STAGGERED, {180: 0, -88: 1, 88: 1}),
    "H": (_CHI1, _FIVE_RING_CHI2),
    "F": (_CHI1, _PHENYL_CHI2),
    "Y": (_CHI1, _PHENYL_CHI2),
    "W": (_CHI1, _FIVE_RING_CHI2),
}
_PUCKERS = [(28, -35), (-25, 36)]
# How far χ1, and a staggered χ2, may lie from the bottom of their wells, and at what cost.
_LEEWAY = {0: 0, -10: 0.7, 10: 0.7, -20: 2.5, 20: 2.5}


class Link(NamedTuple):
    """`chi` counts from 0, and is None for a fixed dihedral."""

    holder: str
    length: float
    angle: float
    chi: int | None
    offset: float


@cache
def links_of(code: str) -> dict[str, Link]:
    links = {}
    for name, holder, length, angle, torsion in map(
        str.split, filter(None, _GEOMETRY[code].split("; "))
    ):
        chi = "abcd".index(torsion[0]) if torsion[0].isalpha() else None
        offset = float(torsion.lstrip("abcd") or 0)
        links[name] = Link(holder, float(length), float(angle), chi, offset)
    return links


def stem_of(code: str, atom: str) -> list[str]:
    """The two atoms that lead to this one, and itself."""
    holders = {ALPHA: "N", BETA: ALPHA} | {name: x.holder for name, x in links_of(code).items()}
    return [holders[holders[atom]], holders[atom], atom]


@cache
def rotamers(code: str) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Rotamers × χ angles, and what each costs."""
    if code == "P":
        return np.array(_PUCKERS, float), np.zeros(len(_PUCKERS))
    options = [
        [
            (angle + shift, cost + strain)
            for angle, cost in wells.items()
            for shift, strain in (_LEEWAY if place < 2 and len(wells) <= 3 else {0: 0}).items()
        ]
        for place, wells in enumerate(_WELLS[code])
    ]
    table = (
        np.array(list(product(*options)), float).reshape(-1, len(options), 2)
        if options
        else np.zeros((1, 0, 2))
    )
    return (table[..., 0] + 180) % 360 - 180, table[..., 1].sum(axis=1)


def built(
    code: str, stem: NDArray, chis: NDArray, fixed: Mapping[str, NDArray]
) -> dict[str, NDArray]:
    """Each heavy atom from Cβ on, in each rotamer. `stem` is N, Cα and Cβ.

    The `fixed` atoms stay, and their χ angles hold for their neighbours too.
    """
    given = dict(zip(("N", ALPHA, BETA), stem, strict=True)) | dict(fixed)
    points = {name: np.tile(at, (len(chis), 1)) for name, at in given.items()}
    links = links_of(code)
    for name, link in links.items():
        if name in fixed:
            continue
        before = [points[each] for each in stem_of(code, link.holder)]
        chi = np.zeros(len(chis)) if link.chi is None else chis[:, link.chi]
        for other in fixed.keys() & links.keys():
            if link.chi is not None and links[other].chi == link.chi:
                chi = (
                    vectors.dihedral(before[0], before[1], before[2], points[other])
                    - links[other].offset
                )
        points[name] = vectors.place(
            np.stack(before, 1), link.length, link.angle, chi + link.offset
        )
    return {name: points[name] for name in (BETA, *links)}
