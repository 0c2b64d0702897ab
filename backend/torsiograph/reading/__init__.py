"""Topologies and trajectories, read into the model."""
