"""Giving a result the user's labels, and what it says of their groups."""
