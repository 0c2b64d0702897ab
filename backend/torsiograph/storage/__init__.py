"""Result folders and exported files."""
