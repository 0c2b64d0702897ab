"""Trajectories of any size, made from the bundled simulation of BPTI."""

from pathlib import Path

import mdtraj
import numpy as np

import torsiograph

EXAMPLE = Path(torsiograph.__file__).parent / "example"


def example(state="oxidized"):
    return EXAMPLE / f"{state}.pdb", sorted(EXAMPLE.glob(f"{state}-?.xtc"))


def with_hydrogens():
    """The example has heavy atoms only, and a real trajectory has as many hydrogens again."""
    topology, runs = example()
    heavy = mdtraj.load(runs, top=topology)
    system, parents = mdtraj.Topology(), []
    chain = system.add_chain("A")
    for old in heavy.topology.residues:
        residue = system.add_residue(old.name, chain, old.resSeq)
        for atom in old.atoms:
            system.add_atom(atom.name, atom.element, residue)
            parents.append((atom.index, 0))
            count = {"C": 0, "N": 1, "CA": 1, "CB": 2}.get(atom.name, "OS".count(atom.name[0]) ^ 1)
            for number in range(count + (count == 1 and atom.name[1:] in ("G", "D"))):
                system.add_atom(f"H{atom.name[1:]}{number}", mdtraj.element.hydrogen, residue)
                parents.append((atom.index, 0.109))
    source, lengths = np.array(parents).T
    arms = _directions(np.random.default_rng(0), (len(heavy), len(source))) * lengths[:, None]
    return _boxed(heavy.xyz[:, source.astype(int)] + arms, system)


def solvated(protein, waters):
    """Water after the protein, scattered through the box."""
    system, random = protein.topology.copy(), np.random.default_rng(1)
    chain = system.add_chain("W")
    for number in range(waters):
        residue = system.add_residue("HOH", chain, number + 1)
        for name in "O", "H1", "H2":
            system.add_atom(name, mdtraj.element.get_by_symbol(name[0]), residue)
    oxygens = random.uniform(0, 6.85, (len(protein), waters, 1, 3)).astype(np.float32)
    arms = _directions(random, (len(protein), waters, 3)) * np.float32([[0], [0.096], [0.096]])
    water = (oxygens + arms).reshape(len(protein), -1, 3)
    return _boxed(np.concatenate([protein.xyz, water], axis=1), system)


def repeated(folder, name, make, frames):
    """A topology and a trajectory of at least `frames` frames: those of `make()`, over and over."""
    topology, path = folder / f"{name}.pdb", folder / name
    if not path.exists():
        piece = make()
        piece[0].save(topology)
        times = -(-frames // len(piece))
        if path.suffix == ".xtc":
            piece.save(path)
            once = path.read_bytes()
            with path.open("ab") as file:
                for _ in range(times - 1):
                    file.write(once)
        else:
            mdtraj.join([piece] * times, check_topology=False).save(path)
    return topology, path


def _directions(random, shape):
    vectors = random.standard_normal((*shape, 3), np.float32)
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def _boxed(xyz, system):
    ones = np.ones((len(xyz), 3))
    return mdtraj.Trajectory(xyz, system, None, 6.85 * ones, 90 * ones)
