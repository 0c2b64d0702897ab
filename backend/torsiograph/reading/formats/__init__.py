"""One module for each file format or library object."""
