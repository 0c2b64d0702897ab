"""Scenes, figures and the report."""
