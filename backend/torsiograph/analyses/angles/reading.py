"""From whatever the user has to angles."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, get_args

from torsiograph.analyses.angles import simulated
from torsiograph.analyses.angles.combining import require_included
from torsiograph.analyses.angles.copies import as_copies, copy_names
from torsiograph.analyses.angles.from_frames import SizeCheck, read_system
from torsiograph.analyses.angles.from_results import (
    choice_of_residues,
    from_results,
    part_of,
    topology_of,
)
from torsiograph.analyses.angles.result import Angles, angles_of
from torsiograph.analyses.angles.weight_choices import EnergyUnit, Normalization
from torsiograph.analyses.result import Result, load
from torsiograph.errors import ArgumentError, InputError, require_choice
from torsiograph.features.complexes import included
from torsiograph.io.opening import holds_topology, is_path, open_system
from torsiograph.io.origins import files_behind
from torsiograph.io.patterns import expand_patterns
from torsiograph.io.results.contents import SUMMARY
from torsiograph.messages import option
from torsiograph.model.record import made_from
from torsiograph.model.tracks import Features
from torsiograph.runtime import parallel
from torsiograph.runtime.user_paths import user_path


def read_angles(
    topology: Any,
    trajectories: Any = (),
    *,
    join: bool = False,
    select: str | None = None,
    include: str | Sequence[str] | None = None,
    copies: str | Sequence[str] | None = None,
    start: int | None = None,
    stop: int | None = None,
    stride: int = 1,
    fold: bool | None = None,
    timestep: float | None = None,
    weights: Any = None,
    weight_column: str | None = None,
    temperature: float | None = None,
    energy_unit: EnergyUnit = "kJ/mol",
    normalize: Normalization = "auto",
    conformation: int | None = None,
    labels: str | os.PathLike[str] | None = None,
    features: Features = "dihedrals",
    jobs: int | None = None,
    scheduler: Any = None,
    check_size: SizeCheck | None = None,
) -> Angles:
    """Read φ, ψ and χ1 to χ5 from trajectories.

    Parameters
    ----------
    topology : path, mdtraj.Trajectory, MDAnalysis.Universe or Result
        With no `trajectories` it gives the frames too. A result gives the angles that it keeps,
        and a state's folder from `simulate` its runs.
    trajectories : path or sequence of paths, optional
        One replicate each. A path may be a pattern, such as ``run-*.xtc``, or another result.
    join : bool
        Whether the trajectories are parts of one run.
    select : str, optional
        The residues to keep, such as ``A`` or ``A:10-50,B``.
    include : str or sequence of str, optional
        More dihedrals: any of ``nucleic``, ``ligands``, ``glycans`` and ``omega``. A system with
        no protein takes ``nucleic`` by itself.
    copies : str or sequence of str, optional
        Like chains, such as ``A,B``, to stand as replicates of the first. A copy of several parts
        has + between them: ``A+C,B+D``. `select` then chooses within the first.
    start, stop, stride : int, optional
        A slice of each replicate's frames, counting from 0.
    fold : bool, optional
        False makes analyses count the flip of a symmetric group, such as a phenyl ring, as motion.
        By default it is no motion, or as an earlier result has it.
    timestep : float, optional
        The time between the files' frames in ps, where their own is missing or wrong.
    weights : sequence of paths or of (frames,) arrays, optional
        One for each trajectory: a PLUMED COLVAR file, whose rows go to the frames by time, or a
        weight for each frame, as text, NPY or an array. Zero leaves a frame out. The frames are
        resampled in time order, to as many as the weights are worth: (Σw)² / Σw².
    weight_column : str, optional
        The column of those files to use, or several to add, with commas between. By default
        ``logweight`` or ``weight``, or else every ``*.rbias``, or else every static ``*.bias``.
    temperature : float, optional
        In K, for weights that are given as a bias V. They are then exp(V / kT).
    energy_unit : {"kJ/mol", "kcal/mol", "eV"}
        Of that bias.
    normalize : {"auto", "each", "together"}
        Whether each run's weights have a scale of their own, or all runs share one. By default a
        bias or a logarithm has its own, and plain weights share one.
    conformation : int, optional
        With a result of `conformations` as the input: only the frames of that one, from 1.
    labels : path, optional
        A CSV file with the columns ``residue``, and ``label`` or ``group`` or both. `select` can
        use those words, and every later result has them.
    features : {"dihedrals", "rotamers", "positions", "contacts"}
        Those of the `network` to come. Positions or contacts are then kept of each frame too, which
        saves reading the files again. Frames that are in no file need this.
    jobs, scheduler : optional
        The threads or the Dask cluster to compute on, as in `using`.
    check_size : callable, optional
        Given the number of dihedrals and each replicate's frames before any is measured in a
        trajectory, so that it can refuse a job that is too large.

    Returns
    -------
    Angles
        Its `notes` tell of any frame or residue that was left out.

    Examples
    --------
    >>> angles = tg.read_angles("oxidized.pdb", "oxidized-*.xtc", select="A:10-20", stride=2)
    >>> angles.meta.replicates, angles.labels[0]
    ([350, 350, 350], ('A:10', 'phi'))
    """
    require_choice("features", features, get_args(Features))
    if stride < 1:
        raise ArgumentError(f"stride is {stride}. Give 1 or more.")
    more, chains = included(include), copy_names(copies)
    # Copies are matched whole. A selection is then made in the first, and holds for all.
    select, in_copies = (None, select) if chains else (select, None)
    single = (
        is_path(trajectories)
        or hasattr(trajectories, "xyz")
        or not isinstance(trajectories, Iterable)
    )
    inputs = [topology, *([trajectories] if single else trajectories)]
    inputs = [
        file for each in inputs for file in (expand_patterns(each) if is_path(each) else [each])
    ]
    inputs = simulated.unfolded(inputs)
    frames = slice(start, stop, None if stride == 1 else stride)
    given = None
    if weights is not None:
        from torsiograph.analyses.angles.weights import GivenWeights
        from torsiograph.io.weight_columns import WeightColumns

        columns = WeightColumns(weight_column, temperature, energy_unit)
        given = GivenWeights(weights, columns, normalize, timestep)
    elif (weight_column, temperature, energy_unit, normalize) != (None, None, "kJ/mol", "auto"):
        raise ArgumentError(
            "A column, temperature, unit or normalization is for ",
            option("weights"),
            ", and none were given.",
        )
    if conformation is not None and not (len(inputs) == 1 and _is_result(inputs[0])):
        raise ArgumentError(
            option("conformation"),
            " takes one result of conformations as its input, and nothing else. Run conformations "
            "on these files first.",
        )
    files = list(given.files) if given else []
    words = None
    if labels is not None:
        from torsiograph.io.labels.matching import LabelFile

        words = LabelFile.read(user_path(labels))
        files.append(words.path)
    with parallel.using(jobs=jobs, scheduler=scheduler):
        if any(map(_is_result, inputs)):
            angles = from_results(
                *_opened(inputs),
                join=join,
                select=select,
                frames=frames,
                fold=fold,
                weights=given,
                conformation=conformation,
                labels=words,
            )
            require_included(angles.settings, more)
        else:
            system, sources = open_system(inputs[0], inputs[1:])
            angles = read_system(
                system,
                sources,
                join=join,
                select=select,
                include=more,
                frames=frames,
                fold=fold is not False,
                weights=given,
                labels=words,
                features=features,
                check_size=None if chains else check_size,
            )
            files = [*(file for each in inputs for file in files_behind(each)), *files]
        if chains:
            angles = part_of(as_copies(angles, chains), chains[0], in_copies, slice(None), None)
        angles = simulated.with_protocol(angles.timed(timestep), inputs)
    return made_from(angles, *files) if files else angles


def _is_result(source: object) -> bool:
    return isinstance(source, Result) or (isinstance(source, Path) and (source / SUMMARY).exists())


def _opened(inputs: list[Any]) -> tuple[Result, list[Angles], list[str]]:
    """The first result; and the angles and the name of each, then of any files among them."""
    stored, files = (
        [each for each in inputs if _is_result(each) == wanted] for wanted in (True, False)
    )
    names = [str(each) if is_path(each) else f"Result {n}" for n, each in enumerate(stored, 1)]
    loaded = [each if isinstance(each, Result) else load(each) for each in stored]
    results = [angles_of(each) for each in loaded]
    if files:
        results.append(_read_like(results[0], names[0], files))
        names.append(results[-1].names[0])
    return loaded[0], results, names


def _read_like(earlier: Angles, name: str, files: list[Any]) -> Angles:
    """More replicates, read as a result's were: with its topology, unless they bring one."""
    if earlier.is_resampled:
        raise InputError(
            f"The frames of {name} were chosen by weights or by conformation, and those of "
            f"{files[0]} were not. Read that in the same way first, then give both results."
        )
    if is_path(files[0]) and not holds_topology(files[0]):
        if (topology := topology_of(earlier)) is None:
            raise InputError(
                f"{files[0]} needs a topology, and that of {name} "
                f"({earlier.meta.inputs.get('topology') or 'none'}) is not here. Give it too, "
                "before the trajectories."
            )
        files = [topology, *files]
    reading = ("start", "stop", "stride", "fold", "timestep")
    settings = {option: value for option, value in earlier.settings.items() if option in reading}
    return read_angles(files[0], files[1:], **settings, **choice_of_residues(earlier))
