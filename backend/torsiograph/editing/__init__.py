"""Disulfide geometry, edits, and the writers of edited structures."""
