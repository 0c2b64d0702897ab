"""The way to the backend: the wire format, a connection, and the process at its other end."""
