"""Commands and menu actions. Each module here is imported at start, with or without a window."""
