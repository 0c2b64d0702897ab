"""An mmCIF file as its tables of raw values, so that what an edit does not concern stays."""

import re
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import gemmi
import numpy as np
from numpy.typing import NDArray

from torsiograph.engineering.structures.revision import Extras, Revision
from torsiograph.io.files import open_text
from torsiograph.model.amino_acids import parent_code
from torsiograph.model.atoms import Atoms
from torsiograph.numerics.geometry.vectors import distance

Category = dict[str, list[str]]
Row = dict[str, str]

_SITES, _LINKS, _ELLIPSOIDS = "_atom_site.", "_struct_conn.", "_atom_site_anisotrop."
_PARTNER_COLUMNS = {
    f"ptnr{{}}_{column}": column
    for column in (
        "label_asym_id", "label_comp_id", "label_seq_id", "label_atom_id", "auth_asym_id",
        "auth_comp_id", "auth_seq_id",
    )
} | {
    "pdbx_ptnr{}_label_alt_id": "label_alt_id", "pdbx_ptnr{}_PDB_ins_code": "pdbx_PDB_ins_code",
}  # fmt: skip


@dataclass(frozen=True, eq=False)
class CifRecords:
    """The first model of the first block."""

    name: str
    categories: dict[str, Category]

    @classmethod
    def read(cls, path: Path) -> "CifRecords":
        with open_text(path) as file:
            block = gemmi.cif.read_string(file.read())[0]
        categories = {
            name: block.get_mmcif_category(name, raw=True)
            for name in block.get_mmcif_category_names()
        }
        models = categories[_SITES].get("pdbx_PDB_model_num", [])
        size = next((row for row, model in enumerate(models) if model != models[0]), None)
        categories[_SITES] = {tag: values[:size] for tag, values in categories[_SITES].items()}
        return cls(block.name, categories)

    @property
    def is_crystal(self) -> bool:
        """Simulations give their box the space group P 1, or none."""
        names = self.categories.get("_symmetry.", {}).get("space_group_name_H-M", [])
        return any(gemmi.cif.as_string(name).replace(" ", "") not in ("", "P1") for name in names)

    def extras(self) -> Extras:
        sites = self.categories[_SITES]
        blank = [""] * len(sites["Cartn_x"])
        tags = ("occupancy", "B_iso_or_equiv", "pdbx_formal_charge")
        return Extras.from_text(*(sites.get(tag, blank) for tag in tags))

    def revised(self, revision: Revision) -> "CifRecords":
        old = self.categories[_SITES]
        origin = revision.origin.tolist()
        sites = {tag: [values[row] for row in origin] for tag, values in old.items()}
        for row in np.flatnonzero(revision.moved).tolist():
            for axis, value in zip("xyz", revision.points[row].tolist(), strict=True):
                sites[f"Cartn_{axis}"][row] = f"{value:.3f}"
        serials = count(1 + max(map(int, filter(str.isdigit, old.get("id", []))), default=0))
        for row in np.flatnonzero(revision.rebuilt).tolist():
            values = _rebuilt(revision, row)
            if revision.added[row]:
                values["id"] = str(next(serials))
            for tag in values.keys() & sites.keys():
                sites[tag][row] = values[tag]

        categories = self.categories | {_SITES: sites}
        if _ELLIPSOIDS in categories:
            still = {sites["id"][row] for row in np.flatnonzero(~revision.moved)}
            rows = [row for row in _rows(categories[_ELLIPSOIDS]) if row["id"] in still]
            categories[_ELLIPSOIDS] = _category(rows)
        gone = [_row(old, index) for index in revision.removed]
        links = _rows(categories.get(_LINKS, {}))
        categories[_LINKS] = _category([link for link in links if not _touches(link, gone)])
        for alpha, name in revision.mutated.items():
            categories = _mutated(categories, _row(old, alpha), name)
        return CifRecords(self.name, categories)

    def text(self, atoms: Atoms, points: NDArray, bonds: NDArray[np.intp]) -> str:
        """With struct_conn records for exactly these `bonds` between sulfurs."""
        categories = dict(self.categories)
        others = [link for link in _rows(categories.get(_LINKS, {})) if not _is_disulfide(link)]
        taken = {link.get("id") for link in others}
        names = (name for number in count(1) if (name := f"disulf{number}") not in taken)
        links = [
            {"id": next(names), "conn_type_id": "disulf"}
            | _partner(_row(categories[_SITES], a), 1)
            | _partner(_row(categories[_SITES], b), 2)
            | {"pdbx_dist_value": f"{distance(points[a], points[b]):.3f}"}
            for a, b in bonds.tolist()
        ] + others
        categories[_LINKS] = _category(links)
        kinds = dict.fromkeys(link.get("conn_type_id", "?") for link in links)
        categories["_struct_conn_type."] = _category([{"id": kind} for kind in kinds])
        # The archive lists disulfides a second time here, where they would now be wrong.
        features = _rows(categories.get("_pdbx_modification_feature.", {}))
        categories["_pdbx_modification_feature."] = _category(
            [row for row in features if "Disulfide" not in row.get("category", "")]
        )
        document = gemmi.cif.Document()
        block = document.add_new_block(self.name)
        for name, category in categories.items():
            if category:
                block.set_mmcif_category(name, category, raw=True)
        options = gemmi.cif.WriteOptions(gemmi.cif.Style.Pdbx)
        options.align_loops = 30
        return document.as_string(options)


def _rebuilt(revision: Revision, row: int) -> Row:
    atoms = revision.atoms
    name, residue = gemmi.cif.quote(atoms.name[row]), gemmi.cif.quote(atoms.residue_name[row])
    values = {
        "group_PDB": "ATOM",
        "type_symbol": atoms.element[row] or "?",
        "label_alt_id": ".",
        **dict.fromkeys(("label_atom_id", "auth_atom_id"), name),
        **dict.fromkeys(("label_comp_id", "auth_comp_id"), residue),
    }
    if revision.moved[row]:
        values["pdbx_formal_charge"] = "?"
    if revision.lost_alternates[row]:
        values["occupancy"] = "1.00"
    return values


def _partner(site: Row, number: int) -> Row:
    values = {tag.format(number): site.get(column, "?") for tag, column in _PARTNER_COLUMNS.items()}
    values[f"ptnr{number}_auth_comp_id"] = site.get("auth_comp_id", site.get("label_comp_id", "?"))
    return values | {f"ptnr{number}_symmetry": "1_555"}


def _is_disulfide(link: Row) -> bool:
    """A bond to a crystal neighbour has two symmetry operators, and is not ours to judge."""
    same_copy = link.get("ptnr1_symmetry") == link.get("ptnr2_symmetry")
    return link.get("conn_type_id") == "disulf" and same_copy


def _touches(link: Row, sites: list[Row]) -> bool:
    columns = "label_asym_id", "label_seq_id", "label_atom_id"
    return any(
        all(link.get(f"ptnr{number}_{column}") == site.get(column) for column in columns)
        for site in sites
        for number in (1, 2)
    )


def _mutated(categories: dict[str, Category], site: Row, name: str) -> dict[str, Category]:
    """Rename the residue in every table that knows it by its chain and place."""
    chain, place, entity = (site.get(f"label_{key}_id") for key in ("asym", "seq", "entity"))
    changed = dict(categories)

    def rename(title: str, tags: list[str], key: dict[str, str | None]) -> None:
        category = changed[title]
        if key.keys() <= category.keys():
            pairs = zip(*(category[tag] for tag in key), strict=True)
            rows = {row for row, pair in enumerate(pairs) if list(pair) == list(key.values())}
            changed[title] = category | {
                tag: [name if row in rows else value for row, value in enumerate(category[tag])]
                for tag in category.keys() & set(tags)
            }

    for title in categories.keys() - {_SITES}:
        for tag in categories[title]:
            if "label_comp_id" in tag:
                key = {tag.replace("comp", "asym"): chain, tag.replace("comp", "seq"): place}
                rename(title, [tag, tag.replace("label", "auth")], key)
    if "_pdbx_poly_seq_scheme." in changed:
        tags = ["mon_id", "pdb_mon_id", "auth_mon_id"]
        rename("_pdbx_poly_seq_scheme.", tags, {"asym_id": chain, "seq_id": place})
    # An entity's sequence speaks for all of its chains.
    copies = categories.get("_struct_asym.", {}).get("entity_id", []).count(entity or "")
    if copies <= 1 and "_entity_poly_seq." in changed and (place or "").isdigit():
        rename("_entity_poly_seq.", ["mon_id"], {"entity_id": entity, "num": place})
        polymers = _rows(changed.get("_entity_poly.", {}))
        spelling = int(place or 0), parent_code(name, ())
        changed["_entity_poly."] = _category(
            [_with_letter(p, *spelling) if p["entity_id"] == entity else p for p in polymers]
        )
    return changed


def _with_letter(polymer: Row, place: int, letter: str) -> Row:
    def respelt(raw: str) -> str:
        letters = list(re.finditer(r"\(\w+\)|\w", raw))
        if len(letters) < place:
            return raw
        return f"{raw[: letters[place - 1].start()]}{letter}{raw[letters[place - 1].end() :]}"

    return {tag: respelt(raw) if "one_letter_code" in tag else raw for tag, raw in polymer.items()}


def _row(category: Category, index: int) -> Row:
    return {tag: values[index] for tag, values in category.items()}


def _rows(category: Category) -> list[Row]:
    return [dict(zip(category, row, strict=True)) for row in zip(*category.values(), strict=True)]


def _category(rows: list[Row]) -> Category:
    tags = dict.fromkeys(tag for row in rows for tag in row)
    return {tag: [row.get(tag, "?") for row in rows] for tag in tags}
