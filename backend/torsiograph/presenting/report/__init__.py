"""One HTML file that shows any result, and needs no network."""
