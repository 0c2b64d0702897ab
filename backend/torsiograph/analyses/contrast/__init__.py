"""Networks of one protein, side by side over its contact map."""
