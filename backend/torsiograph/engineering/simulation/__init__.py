"""From a structure to trajectories, with OpenMM."""
