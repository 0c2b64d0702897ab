"""Jobs that outlive PyMOL: what is picked for them, and following them to their result."""

from __future__ import annotations

import threading
import time
from typing import Any

from pymol import cmd

from . import catalogue, jobs, molecules, patching, selections, session, structures
from .backend import backend
from .errors import PluginError

SECONDS_BETWEEN_LOOKS = 2.0


def picked_pair(molecule: str) -> dict[str, str]:
    """Two picked residues as the edit that they suggest: `reduce` if they are bonded, or `form`."""
    if not {"pk2", "sele"} & {*cmd.get_names("selections")}:
        return {}
    try:
        ids = structures.named_or_picked(molecule, [], 2)
    except PluginError:
        return {}
    bonds = patching.ask(molecule, "disulfide_list")["pairs"]
    is_bonded = any({bond["residue_a"], bond["residue_b"]} == {*ids} for bond in bonds)
    return {"reduce" if is_bonded else "form": ",".join(ids)}


def name_edits(operation: catalogue.Operation, arguments: dict[str, Any], molecule: str) -> None:
    """A pair may be a selection, and a bare amino acid is what the picked residues become."""
    pairs, mutations = operation.playing("pairs"), operation.playing("mutations")
    for name in arguments.keys() & pairs:
        given = catalogue.flattened([arguments[name]])
        arguments[name] = [selections.residues(text, molecule) for text in given]
    for name in arguments.keys() & mutations:
        given = catalogue.flattened([arguments[name]])
        if len(given) == 1 and given[0].isalpha():
            sites = selections.residues(selections.picked(), molecule).split(",")
            arguments[name] = [f"{site}={given[0]}" for site in sites]
    # Two residues that happen to be selected are no reason to bond them.
    if pairs and not arguments.keys() & {*pairs, *mutations}:
        arguments["reduce"] = picked_pair(molecule).get("reduce")


def follow(status: dict[str, Any], on: str, shows_result: bool) -> str:
    """Take up what the backend says of a job. Returns its folder."""
    folder = status["simulation"]
    if status["state"] == "running" and folder not in jobs.followed:
        jobs.followed[folder] = job = jobs.Job(folder)
        _note_progress(job, status)
        print(" torsiograph: It goes on if PyMOL is closed. To attach again:")
        print(f'   tg_simulation status, "{folder}"')
        threading.Thread(target=_watch, args=(job, on), daemon=True).start()
    if status["result"] and (shows_result or status["state"] == "finished"):
        session.open_result(status["result"], on if on in molecules.names() else "")
        session.color_any_change()
    return folder


def _watch(job: jobs.Job, on: str) -> None:
    told = None
    try:
        while True:
            time.sleep(SECONDS_BETWEEN_LOOKS)
            arguments = {"folder": job.title}
            answer = backend.request("run", operation="simulation status", arguments=arguments)
            if (status := answer["data"])["state"] != "running":
                session.say(answer["lines"])
                follow(status, on, shows_result=False)
                return
            _note_progress(job, status)
            news = status["stage"], 10 * status["done"] // status["total"]
            if news != told:
                told = news
                print(f" torsiograph: {status['headline']}")
    except PluginError as error:
        session.say([f"No longer following {job.title}: {error.message.strip()}"])
    finally:
        del jobs.followed[job.title]


def _note_progress(job: jobs.Job, status: dict[str, Any]) -> None:
    stage, _, share = status["headline"].partition(": ")
    job.progress = share if status["seconds_left"] else stage, status["done"], status["total"]
