"""Builds a system from an edited structure in each simulation program, and reports its disulfides.

A bond is a pair of ordinals: the first SG atom of the file is 0, the next 1, and so on.
"""

import random
import re
import subprocess
from itertools import pairwise

import numpy as np

from tests.support import data


def intended(molecule):
    first_location = molecule.layout.groups.of_atom >= 0
    sulfurs = np.flatnonzero((molecule.atoms.name == "SG") & first_location)
    return _among(sulfurs.tolist(), molecule.bonded_sulfurs.tolist())


def _among(sulfurs, bonds):
    ordinal = {atom: place for place, atom in enumerate(sulfurs)}
    return {
        tuple(sorted((ordinal[a], ordinal[b]))) for a, b in bonds if a in ordinal and b in ordinal
    }


def _openmm_bonds(topology):
    sulfurs = [atom.index for atom in topology.atoms() if atom.name == "SG"]
    return _among(sulfurs, [(a.index, b.index) for a, b in topology.bonds()])


def load_in_openmm(path):
    from openmm import app

    return (app.PDBFile if path.suffix == ".pdb" else app.PDBxFile)(str(path))


def protonated_bpti(folder):
    from openmm import Platform, app

    file = load_in_openmm(data.example("oxidized")[0])
    model = app.Modeller(file.topology, file.positions)
    random.seed(0)  # OpenMM starts each hydrogen at a random place
    model.addHydrogens(platform=Platform.getPlatformByName("Reference"))
    with (path := folder / "bpti.pdb").open("w") as output:
        app.PDBFile.writeFile(model.topology, model.positions, output)
    return path


def read_by_openmm(path):
    return _openmm_bonds(load_in_openmm(path).topology)


def openmm(path, *, keep_hydrogens=False, steps=10):
    """The bonds in the force field's own terms, and the energy after minimizing, in kJ/mol."""
    import openmm
    from openmm import app, unit

    file = load_in_openmm(path)
    model = app.Modeller(file.topology, file.positions)
    model.delete([r for r in model.topology.residues() if "CA" not in {a.name for a in r.atoms()}])
    model.delete([residue for residue in model.topology.residues() if len(residue) == 1])
    if not keep_hydrogens:
        model.delete([a for a in model.topology.atoms() if a.element is app.element.hydrogen])
        model.addHydrogens()
    model.topology.setPeriodicBoxVectors(None)
    system = app.ForceField("amber14-all.xml").createSystem(
        model.topology, nonbondedMethod=app.CutoffNonPeriodic, nonbondedCutoff=0.8
    )
    (springs,) = (f for f in system.getForces() if isinstance(f, openmm.HarmonicBondForce))
    bonds = [springs.getBondParameters(index)[:2] for index in range(springs.getNumBonds())]
    context = openmm.Context(system, openmm.VerletIntegrator(0.001))
    context.setPositions(model.positions)
    openmm.LocalEnergyMinimizer.minimize(context, maxIterations=steps)
    energy = context.getState(getEnergy=True).getPotentialEnergy()
    sulfurs = [atom.index for atom in model.topology.atoms() if atom.name == "SG"]
    return _among(sulfurs, bonds), energy.value_in_unit(unit.kilojoule_per_mole)


def _run(words, folder, text=""):
    done = subprocess.run(
        words, cwd=folder, input=text, text=True, errors="replace", capture_output=True, timeout=300
    )
    assert done.returncode == 0, (done.stdout + done.stderr)[-1500:]
    return done.stdout + done.stderr


def gromacs(gmx, path, *, force_field="amber99sb-ildn", steps=10):
    """Runs pdb2gmx on the protein with the saved answers, then minimizes."""
    folder = path.parent
    lines = path.with_suffix(".plain.pdb").read_text().splitlines(keepends=True)
    (folder / "protein.pdb").write_text("".join(s for s in lines if not s.startswith("HETATM")))
    answers = path.with_suffix(".pdb2gmx.txt").read_text()
    command = f"pdb2gmx -f protein.pdb -ff {force_field} -water tip3p -ignh -ss -merge all"
    said = _run([gmx, "-nobackup", *command.split()], folder, answers)
    assert said.count("(y/n)") == len(answers.split())
    sections = dict(re.findall(r"\[ (\w+) \]\n(.*?)\n\n", (folder / "topol.top").read_text(), re.S))
    atoms, bonds = (
        [line.split() for line in sections[name].splitlines() if not line.startswith(";")]
        for name in ("atoms", "bonds")
    )
    (folder / "em.mdp").write_text(f"integrator = steep\nnsteps = {steps}\n")
    for command in (
        "editconf -f conf.gro -o box.gro -d 1.2",
        "grompp -f em.mdp -c box.gro -maxwarn 2",
        "mdrun -nt 1",
    ):
        said = _run([gmx, "-nobackup", *command.split()], folder)
    found = _among([row[0] for row in atoms if row[4] == "SG"], [row[:2] for row in bonds])
    return found, float(re.search(r"Potential Energy\s+=\s+(\S+)", said)[1])


_PSFGEN = """
package require psfgen
package require readcharmmtop
topology [file join $env(CHARMMTOPDIR) top_all36_prot.rtf]
foreach {old new} {
    HIS HSD HID HSD HIE HSE HIP HSP HISE HSE HISH HSP LYN LYS LYSH LYS GLH GLU GLUH GLU ASH ASP
    ASPH ASP MSE MET
} {
    pdbalias residue $old $new
}
pdbalias atom ILE CD1 CD
foreach name $segments {segment $name "pdb $name.part.pdb"}
source $patches
foreach name $segments {coordpdb $name.part.pdb $name}
guesscoord
writepsf built.psf
writepdb built.pdb
quit
"""


def psfgen(vmd, path):
    """Builds a segment for each chain, and applies the saved patches."""
    folder, chains = path.parent, {}
    for line in path.with_suffix(".plain.pdb").read_text().splitlines(keepends=True):
        if line.startswith("ATOM"):
            chains.setdefault(line[72:76].strip() or line[21], []).append(line)
    for name, lines in chains.items():
        (folder / f"{name}.part.pdb").write_text("".join(lines))
    names = " ".join(chains)
    head = f"set segments {{{names}}}\nset patches {path.with_suffix('.psfgen.tcl').name}\n"
    (folder / "build.tcl").write_text(head + _PSFGEN)
    (folder / "built.psf").unlink(missing_ok=True)
    said = _run([vmd, "-dispdev", "text", "-e", "build.tcl"], folder)
    assert (folder / "built.psf").exists(), said[-1500:]
    blocks = re.split(r"\d+ !N\w+.*\n", (folder / "built.psf").read_text())
    atoms, ends = [line.split() for line in blocks[2].strip().splitlines()], blocks[3].split()
    return _among([row[0] for row in atoms if row[4] == "SG"], list(pairwise(ends))[::2])


def tleap(program, path):
    from openmm import app

    script = path.with_suffix(".tleap.in").name
    lines = ["source leaprc.protein.ff14SB", "source leaprc.water.tip3p", f"source {script}"]
    lines += ["saveamberparm mol built.prmtop built.rst7", "quit", ""]
    (path.parent / "build.in").write_text("\n".join(lines))
    _run([program, "-f", "build.in"], path.parent)
    return _openmm_bonds(app.AmberPrmtopFile(str(path.parent / "built.prmtop")).topology)
