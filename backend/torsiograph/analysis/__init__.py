"""The science: angles in, results out."""
