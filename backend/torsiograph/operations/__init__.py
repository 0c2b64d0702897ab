"""What users can ask for, each defined once for the shell and the server."""
