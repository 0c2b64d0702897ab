"""Runs cpptraj, of AmberTools, as a peer."""

import os
import shutil
import subprocess

PROGRAM = os.environ.get("CPPTRAJ") or shutil.which("cpptraj")
ABSENT = "| put cpptraj on the PATH, or name it in CPPTRAJ | | | | | |"


def execute(folder, topology, trajectory, *actions):
    script = "\n".join([f"parm {topology}", f"trajin {trajectory}", *actions, "run"])
    subprocess.run([PROGRAM], input=script, text=True, cwd=folder, check=True, capture_output=True)
