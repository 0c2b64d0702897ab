"""From whatever the user has to angles."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

import numpy as np

from torsiograph.analyses.angles import simulated
from torsiograph.analyses.angles.combining import combine, require_included, side_by_side
from torsiograph.analyses.angles.copies import as_copies, copy_names
from torsiograph.analyses.angles.result import Angles, angles_of
from torsiograph.analyses.angles.weight_choices import EnergyUnit, Normalization
from torsiograph.analyses.result import Result, load
from torsiograph.errors import ArgumentError, InputError, require_choice
from torsiograph.features.complexes import included, lay_out_complex
from torsiograph.features.keeping import keep_structure
from torsiograph.features.layout import selected
from torsiograph.features.ligands import FRAMES_FOR_BONDS
from torsiograph.features.measuring import Run, measure, no_frames
from torsiograph.features.remarks import include_notes
from torsiograph.features.replicates import require_same_disulfides
from torsiograph.io.joining import joined_sources, unjoined_notes
from torsiograph.io.opening import holds_topology, is_path, open_system
from torsiograph.io.origins import files_behind
from torsiograph.io.patterns import expand_patterns
from torsiograph.io.results.contents import SUMMARY
from torsiograph.io.sources import FrameSource, Topology
from torsiograph.messages import option
from torsiograph.model.molecules import LIGANDS
from torsiograph.model.protein import Structure
from torsiograph.model.record import in_words_of, made_from
from torsiograph.model.tracks import TRACKED, Features
from torsiograph.numerics.arrays import Indices
from torsiograph.runtime import parallel
from torsiograph.runtime.user_paths import user_path

if TYPE_CHECKING:
    from torsiograph.analyses.angles.weights import GivenWeights
    from torsiograph.io.labels.matching import LabelFile

# Takes the number of dihedrals and the frames of each replicate, and refuses a job too large.
SizeCheck = Callable[[int, Sequence[int]], None]
_UNCHOSEN = {"select": "", "start": 0, "stop": None, "stride": 1}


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
            angles = _from_results(inputs, join, select, frames, fold, given, conformation, words)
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
            angles = _part_of(as_copies(angles, chains), chains[0], in_copies, slice(None), None)
        angles = simulated.with_protocol(angles.timed(timestep), inputs)
    return made_from(angles, *files) if files else angles


def read_system(
    topology: Topology,
    sources: Sequence[FrameSource],
    *,
    join: bool = False,
    select: str | None = None,
    include: tuple[str, ...] = (),
    frames: slice = slice(None),
    fold: bool = True,
    weights: "GivenWeights | None" = None,
    labels: "LabelFile | None" = None,
    features: Features = "dihedrals",
    check_size: SizeCheck | None = None,
) -> Angles:
    """`read_angles` for a system that is already open, such as the frames in a viewer."""
    counts = [source.frame_count for source in sources]
    sources, join_notes = joined_sources(sources) if join else (sources, unjoined_notes(sources))
    runs = [
        Run.of(files, frames) for files in ([sources] if join else [[each] for each in sources])
    ]
    if weights is not None:
        # Weights that do not fit are refused before the frames are measured.
        weights.of_trajectories(runs, sources, counts)
    preview = runs[0].preview(len(topology.atoms), FRAMES_FOR_BONDS if LIGANDS in include else None)
    layout = lay_out_complex(topology, preview, include)
    label_notes: list[str] = []
    if labels is not None:
        residues, label_notes = labels.apply(layout.protein.residues)
        layout = replace(layout, protein=replace(layout.protein, residues=residues))
    layout = layout.select(select)
    if check_size is not None:
        check_size(len(layout.quadruples), [len(run) for run in runs])
    tracker = None
    if strict := features in TRACKED:
        from torsiograph.analyses.angles.tracking import TRACKERS

        tracker = TRACKERS[features]()
    turns, sound_runs, run_notes = zip(
        *(measure(run, layout, tracker) for run in runs), strict=True
    )
    notes = [*include_notes(layout), *layout.notes]
    notes += [*(note for source in sources for note in source.notes), *join_notes]
    notes += [note for some in (*run_notes, label_notes) for note in some]
    names = [run.name for run in runs]
    require_same_disulfides(sound_runs, layout)
    structure = None
    if weights is None:
        structure, structure_notes = keep_structure(layout, sound_runs, strict=strict)
        notes += structure_notes
    angles = Angles.assemble(
        replace(layout.protein, structure=structure),
        turns,
        inputs={"topology": topology.name, "replicates": names},
        settings={"join": join, "select": select, **_slice_settings(frames), "fold": fold}
        | ({"include": ",".join(layout.include)} if layout.include else {}),
        notes=notes,
        frame_numbers=[run.frame_numbers for run in sound_runs],
        times=[run.times for run in sound_runs],
    )
    breaks = [run.breaks for run in sound_runs]

    def keep(rows: Sequence[Indices]) -> tuple[Structure, list[str]]:
        drawn = [run.take(own) for run, own in zip(sound_runs, rows, strict=True) if len(own)]
        return keep_structure(layout, drawn, by_length=True, strict=strict)

    if weights is None:
        angles = angles.without_repeats(breaks)
    else:
        found = weights.of_trajectories(sound_runs, sources, counts)
        angles = angles.resampled(found, breaks, keep)
    return tracker.given_to(angles) if tracker else angles


def _is_result(source: object) -> bool:
    return isinstance(source, Result) or (isinstance(source, Path) and (source / SUMMARY).exists())


def _from_results(
    inputs: list[Any],
    join: bool,
    select: str | None,
    frames: slice,
    fold: bool | None,
    weights: "GivenWeights | None",
    conformation: int | None,
    labels: "LabelFile | None",
) -> Angles:
    stored, files = (
        [each for each in inputs if _is_result(each) == wanted] for wanted in (True, False)
    )
    names = [str(each) if is_path(each) else f"Result {n}" for n, each in enumerate(stored, 1)]
    loaded = [each if isinstance(each, Result) else load(each) for each in stored]
    results = [angles_of(each) for each in loaded]
    if files:
        results.append(_read_like(results[0], names[0], files))
        names.append(results[-1].names[0])
    if labels is not None:
        residues, notes = labels.apply(results[0].protein.residues)
        results[0] = in_words_of(results[0], residues, notes)
    if weights is None and conformation is None:
        return _part_of(combine(results, names, join), names[0], select, frames, fold)
    from torsiograph.analyses.angles import reweighting

    found = None if weights is None else reweighting.of_results(weights, results, names)
    if conformation is not None:
        found = reweighting.of_conformation(loaded[0], conformation, found)
    assert found is not None
    if len(results) == 1 and not join:
        return _part_of(results[0], names[0], select, frames, fold).resampled(found.sliced(frames))
    angles, breaks = side_by_side(results, names, join)
    if join:
        found = found.joined(np.diff([0, *breaks[0], angles.meta.frames]).tolist())
    rows = [np.arange(length)[frames] for length in angles.meta.replicates]
    breaks = [
        np.setdiff1d(np.searchsorted(own, starts), len(own)).tolist()
        for own, starts in zip(rows, breaks, strict=True)
    ]
    return _part_of(angles, names[0], select, frames, fold).resampled(found.sliced(frames), breaks)


def _part_of(
    angles: Angles, name: str, select: str | None, frames: slice, fold: bool | None
) -> Angles:
    settings: dict[str, Any] = {} if fold is None else {"fold": fold}
    residues = dihedrals = None
    if select is not None:
        residues, dihedrals = selected(angles.protein, select, name)
        settings["select"] = select
    if frames != slice(None):
        settings |= _slice_settings(frames)
        for length in angles.meta.replicates:
            if not range(length)[frames]:
                raise no_frames(name, length)
    # Each choice is made among what the last one left, so the methods must tell of both.
    replaced = {key: angles.settings.get(key) for key in settings.keys() - {"fold"}}
    if any(replaced.get(key) not in (None, unset) for key, unset in _UNCHOSEN.items()):
        settings["earlier"] = [*angles.settings.get("earlier", ()), dict(sorted(replaced.items()))]
    return (
        angles.take(dihedrals, frames, residues=residues, settings=settings) if settings else angles
    )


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


def topology_of(angles: Angles) -> str | None:
    """The file that they were read with, if it is still there."""
    topology = angles.meta.inputs.get("topology") or ""
    places = [each for each in angles.meta.sources if Path(each).name == Path(topology).name]
    return next((each for each in (*places, topology) if Path(each).is_file()), None)


def choice_of_residues(angles: Angles) -> dict[str, Any]:
    """The options that read the same residues and dihedrals from a file."""
    choice = {name: angles.settings.get(name) for name in ("select", "include", "copies")}
    if choice["select"] and (residues := angles.protein.residues).is_labelled:
        choice["select"] = ",".join(residues.ids)  # the files do not know its words
    return choice


def _slice_settings(frames: slice) -> dict[str, Any]:
    return {"start": frames.start, "stop": frames.stop, "stride": frames.step or 1}
