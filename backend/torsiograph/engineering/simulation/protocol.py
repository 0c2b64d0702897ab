"""How a structure is simulated: the choices, and their wording for a paper."""

import math
from typing import NamedTuple, get_args

import msgspec

from torsiograph.engineering.simulation.choices import ForceFieldName
from torsiograph.errors import ArgumentError, require_choice
from torsiograph.messages import option


class ForceField(NamedTuple):
    """With the water that it was made for. `water_box` is OpenMM's with as many sites."""

    files: tuple[str, ...]
    water: str
    water_box: str
    sources: tuple[str, str]


FORCE_FIELDS = {
    "ff19SB": ForceField(
        ("amber19/protein.ff19SB.xml", "amber19/opc.xml"),
        "OPC",
        "tip4pew",
        (
            "Tian et al., J. Chem. Theory Comput. 16, 528, 2020",
            "Izadi et al., J. Phys. Chem. Lett. 5, 3863, 2014",
        ),
    ),
    "ff14SB": ForceField(
        ("amber14/protein.ff14SB.xml", "amber14/tip3p.xml"),
        "TIP3P",
        "tip3p",
        (
            "Maier et al., J. Chem. Theory Comput. 11, 3696, 2015",
            "Jorgensen et al., J. Chem. Phys. 79, 926, 1983",
        ),
    ),
}
_RANGES = {"temperature": (273, 400, " K"), "ph": (2, 12, ""), "salt": (0, 2, " mol/L")}


class Protocol(msgspec.Struct, frozen=True, kw_only=True):
    """In K, mol/L, bar, ps, Å, Da and kJ/mol. The options come first, then what is fixed."""

    force_field: ForceFieldName
    temperature: float
    ph: float
    salt: float
    save_every: float
    equilibrate: float
    seed: int
    pressure: float = 1.0
    padding: float = 10.0
    cutoff: float = 9.0
    hydrogen_mass: float = 3.024
    longest_step: float = 0.004
    friction: float = 1.0
    restraint: float = 10.0
    restrained_share: float = 0.2

    def check(self) -> None:
        require_choice("force_field", self.force_field, get_args(ForceFieldName))
        for name, (low, high, unit) in _RANGES.items():
            if not low <= (value := getattr(self, name)) <= high:
                raise ArgumentError(
                    option(name, f"{value:g}"), f" is out of range. Give {low} to {high}{unit}."
                )
        if not self.longest_step <= self.save_every < math.inf:
            raise ArgumentError(option("save_every"), f" needs {self.longest_step} ps or more.")
        if not 0 <= self.equilibrate < math.inf:
            raise ArgumentError(option("equilibrate"), " needs 0 ps or more.")
        if self.seed < 0:
            raise ArgumentError(option("seed"), " needs a whole number from 0 up.")

    @property
    def steps_per_frame(self) -> int:
        return math.ceil(round(self.save_every / self.longest_step, 6))

    @property
    def timestep(self) -> float:
        """The longest that divides the time between frames."""
        return self.save_every / self.steps_per_frame

    @property
    def equilibration_steps(self) -> int:
        return round(self.equilibrate / self.timestep)

    @property
    def restrained_steps(self) -> int:
        return round(self.restrained_share * self.equilibration_steps)

    def frames_in(self, ns: float) -> int:
        if not self.save_every <= round(1000 * ns, 9) < math.inf:
            raise ArgumentError(
                option("ns", f"{ns:g}"),
                f" gives no frame, with one every {self.save_every:g} ps. Raise it, or lower ",
                option("save_every"),
                ".",
            )
        return math.floor(round(1000 * ns / self.save_every, 6))

    def step_of_frame(self, count: int) -> int:
        """Steps count from the start of the equilibration."""
        return self.equilibration_steps + count * self.steps_per_frame

    def in_words(self, openmm: str) -> str:
        field = FORCE_FIELDS[self.force_field]
        restrained = self.restrained_share * self.equilibrate
        ions = f"neutralizing ions and {self.salt:g} M NaCl" if self.salt else "neutralizing ions"
        equilibration = (
            f"was equilibrated for {restrained:g} ps with the solute's heavy atoms restrained "
            f"({self.restraint:g} kJ/mol/Å²) and for {self.equilibrate - restrained:g} ps freely"
            if self.equilibrate
            else "had no equilibration"
        )
        return (
            f"Molecular dynamics was run in OpenMM {openmm} with the Amber {self.force_field} "
            f"force field ({field.sources[0]}) and {field.water} water ({field.sources[1]}). The "
            "solute was placed in a rhombic dodecahedron, with its heavy atoms at least "
            f"{self.padding:g} Å from the faces, and with {ions}. Electrostatics used particle "
            "mesh Ewald, and Lennard-Jones "
            f"interactions were cut off at {self.cutoff:g} Å with a dispersion correction. Bonds "
            "to hydrogen were constrained, water was rigid, and the solute's hydrogen masses were "
            f"repartitioned to {self.hydrogen_mass:g} Da, for a time step of "
            f"{1000 * self.timestep:.3g} fs. Langevin dynamics (middle scheme, friction "
            f"{self.friction:g}/ps) held {self.temperature:g} K, and a Monte Carlo barostat "
            f"{self.pressure:g} bar. After energy minimization, each replicate drew its own "
            f"velocities and random forces, and {equilibration}. The solute was then saved every "
            f"{self.save_every:g} ps."
        )
