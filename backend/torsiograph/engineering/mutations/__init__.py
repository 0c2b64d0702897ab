"""Mutations to the standard amino acids."""
