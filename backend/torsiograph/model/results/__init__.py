"""One module for each kind of result, named after the kind."""
