"""A PDB file as its lines, so that whatever an edit does not concern stays as it is."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from itertools import count
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from torsiograph.engineering.structures.revision import Extras, Revision
from torsiograph.io.files import open_text
from torsiograph.io.formats.columns import Records
from torsiograph.io.formats.pdb import has_two_letter_chains
from torsiograph.io.pdb_text import hybrid_36, name_text, point_text
from torsiograph.model.amino_acids import without_terminus
from torsiograph.model.atoms import Atoms
from torsiograph.numerics.geometry.vectors import distance

_ATOM = ("ATOM", "HETATM")
_OF_AN_ATOM = ("ANISOU", "SIGATM", "SIGUIJ")
_NAMING_RESIDUES = ("HELIX", "SHEET", "CISPEP", "SITE", "LINK", "TER")
_AFTER_SSBOND = ("LINK", "CISPEP", "SITE", "CRYST1", "ORIGX", "SCALE", "MTRIX")


@dataclass(frozen=True, eq=False)
class PdbRecords:
    """The first model. `followers` has the lines that come after an atom, such as ANISOU and TER;
    `connections` has each CONECT record as its serial numbers. Chain ids begin in
    `chain_column`."""

    head: list[str]
    atoms: list[str]
    followers: dict[int, list[str]]
    connections: list[list[str]]
    chain_column: int = 21

    @classmethod
    def read(cls, path: Path) -> "PdbRecords":
        with open_text(path) as file:
            file.reconfigure(errors="surrogateescape")  # type: ignore[attr-defined]
            lines = [line.rstrip("\n") for line in file]
        records, closed = cls([], [], {}, []), False
        for line in lines:
            if line.startswith("CONECT"):
                fields = (line[start : start + 5] for start in range(6, 31, 5))
                records.connections.append([f"{field:>5}" for field in fields if field.strip()])
            elif line.startswith(("END", "MODEL", "MASTER", "NUMMDL")):
                closed = bool(records.atoms)
            elif line.startswith(_ATOM) and not closed:
                records.atoms.append(line)
            elif not records.atoms:
                records.head.append(line)
            elif not closed:
                records.followers.setdefault(len(records.atoms) - 1, []).append(line)
        is_wide = has_two_letter_chains(Records(records.atoms, 22))
        return replace(records, chain_column=20) if is_wide else records

    @property
    def is_crystal(self) -> bool:
        """Simulations give their box the space group P 1."""
        space_groups = (line[55:66].split() for line in self.head if line.startswith("CRYST1"))
        return any(group not in ([], ["P", "1"], ["P1"]) for group in space_groups)

    def extras(self) -> Extras:
        return Extras.from_text(
            [line[54:60] for line in self.atoms],
            [line[60:66] for line in self.atoms],
            [line[78:80][::-1] for line in self.atoms],
        )

    def revised(self, revision: Revision) -> "PdbRecords":
        lines = [self.atoms[origin] for origin in revision.origin.tolist()]
        serials = self._free_serials()
        for index in np.flatnonzero(revision.moved).tolist():
            lines[index] = _with(lines[index], 30, point_text(revision.points[index]))
        for index in np.flatnonzero(revision.rebuilt).tolist():
            line = _with(lines[index], 0, "ATOM  ")
            if revision.added[index]:
                line = _with(line, 6, next(serials))
            lines[index] = _renamed(line, revision, index, self.chain_column)
        gone = [self.atoms[index] for index in revision.removed]
        lost = {line[6:11] for line in gone} - {line[6:11] for line in lines}
        connections = [
            [serial for serial in record if serial not in lost]
            for record in self.connections
            if record and record[0] not in lost
        ]
        sites = {line[12:27] for line in gone}
        head = [
            line
            for line in self.head
            if not (line.startswith("LINK") and {line[12:27], line[42:57]} & sites)
        ]
        followers = self._followers(revision, lines)
        records = PdbRecords(head, lines, followers, connections, self.chain_column)
        for alpha, name in revision.mutated.items():
            records = records._mutated(self.atoms, alpha, without_terminus(name)[:3])
        return records

    def text(self, atoms: Atoms, points: NDArray, bonds: NDArray[np.intp]) -> str:
        """With SSBOND and CONECT records for exactly these `bonds` between sulfurs."""
        body = [
            line
            for index, atom in enumerate(self.atoms)
            for line in (atom, *self.followers.get(index, ()))
        ]
        lines = [*self._head(points, bonds), *body, *self._conect(atoms, bonds), "END", ""]
        return "\n".join(lines)

    def _chain(self, line: str) -> str:
        """As two characters."""
        return line[self.chain_column : 22].rjust(2)

    def _free_serials(self) -> Iterator[str]:
        """New atoms are numbered after the last, so that no other number changes."""
        taken = {line[6:11] for line in self.atoms}
        taken |= {line[6:11] for lines in self.followers.values() for line in lines}
        start = max((int(serial) for serial in taken if serial.strip().isdigit()), default=0)
        return (text for number in count(start + 1) if (text := hybrid_36(number, 5)) not in taken)

    def _followers(self, revision: Revision, lines: list[str]) -> dict[int, list[str]]:
        staying = np.flatnonzero(~revision.added)
        new_index = dict(zip(revision.origin[staying].tolist(), staying.tolist(), strict=True))
        followers: dict[int, list[str]] = {}
        for old, after in self.followers.items():
            index = new_index.get(old)
            if index is not None and not revision.rebuilt[index]:
                followers[index] = after
                continue
            if index is not None and not revision.moved[index]:
                own = [
                    _with(s, 12, lines[index][12:21]) for s in after if s.startswith(_OF_AN_ATOM)
                ]
                followers[index] = own + followers.get(index, [])
            # A TER stays at the end of its residue.
            if others := [line for line in after if not line.startswith(_OF_AN_ATOM)]:
                last = int(np.flatnonzero(revision.origin <= old)[-1])
                renamed = [
                    _with(s, 17, lines[last][17:21]) if s[17:21].strip() else s for s in others
                ]
                followers[last] = followers.get(last, []) + renamed
        return followers

    def _mutated(self, old_atoms: list[str], alpha: int, name: str) -> "PdbRecords":
        """Bring the sequence and the records that name the residue up to date."""
        line = old_atoms[alpha]
        old, chain, number = line[17:20], self._chain(line), re.escape(line[22:27].lstrip())
        mention = re.compile(rf"{re.escape(old)}(?={re.escape(chain)} *{number})")
        head = [
            mention.sub(name, f"{each:80}") if each.startswith(_NAMING_RESIDUES) else each
            for each in self.head
            if not (each.startswith(("MODRES", "HET ")) and mention.search(each.replace("  ", " ")))
        ]
        places = [
            (row, start)
            for row, each in enumerate(head)
            if each.startswith("SEQRES") and each[10:12] == chain
            for start in range(19, 70, 4)
            if each[start : start + 3].strip()
        ]
        seen = {
            each[22:27]: each[17:20]
            for each in reversed(old_atoms)
            if each[12:16] == line[12:16] and self._chain(each) == chain
        }
        position = list(seen)[::-1].index(line[22:27])
        sequence = [head[row][start : start + 3] for row, start in places]
        matcher = SequenceMatcher(None, list(seen.values())[::-1], sequence, autojunk=False)
        for first, listed, size in matcher.get_matching_blocks():
            if first <= position < first + size:
                row, start = places[listed + position - first]
                head[row] = _with(head[row], start, name)
        return replace(self, head=head)

    def _head(self, points: NDArray, bonds: NDArray[np.intp]) -> list[str]:
        # A bond to a crystal neighbour has two symmetry operators, and is not ours to judge.
        records = [s for s in self.head if s.startswith("SSBOND") and s[59:65] != s[66:72]]
        records = [line for line in records if line[66:72].strip()]
        for pair in bonds.tolist():
            a, b = (f"{s[17:20]}{self._chain(s)} {s[22:27]}" for s in (self.atoms[n] for n in pair))
            length = distance(*points[pair])
            records.append(f"SSBOND     {a}   {b}{'1555':>29}{'1555':>7} {length:5.2f}")
        head = [line for line in self.head if not line.startswith("SSBOND")]
        place = next((n for n, s in enumerate(head) if s.startswith(_AFTER_SSBOND)), len(head))
        head[place:place] = [_with(s, 7, f"{n % 1000:3d}") for n, s in enumerate(records, 1)]
        return head

    def _conect(self, atoms: Atoms, bonds: NDArray[np.intp]) -> list[str]:
        serials = [line[6:11] for line in self.atoms]
        uses = Counter(serials)
        sulfurs = {serials[index] for index in np.flatnonzero(atoms.name == "SG")}
        records = [
            [first, *(other for other in others if not {first, other} <= sulfurs)]
            for first, *others in filter(None, self.connections)
        ]
        # Where serial numbers repeat, a CONECT record would bond the wrong atoms.
        pairs = [[serials[a], serials[b]] for a, b in bonds.tolist()]
        pairs = [pair for pair in pairs if uses[pair[0]] == uses[pair[1]] == 1]
        records = [record for record in records if len(record) > 1]
        records += [*pairs, *(pair[::-1] for pair in pairs)]
        return ["CONECT" + "".join(record) for record in sorted(records, key=lambda r: r[0])]


def _renamed(line: str, revision: Revision, index: int, chain_column: int) -> str:
    atoms = revision.atoms
    names = name_text(atoms.name[index], "", "", atoms.residue_name[index])
    line = _with(line, 12, names[: chain_column - 12])
    if revision.lost_alternates[index]:
        line = _with(line, 54, "  1.00")
    if atoms.element[index] and (revision.added[index] or atoms.name[index] == "SG"):
        line = _with(line, 76, f"{atoms.element[index]:>2}  ")
    return line


def _with(line: str, start: int, text: str) -> str:
    return f"{line[:start]:{start}}{text}{line[start + len(text) :]}"
