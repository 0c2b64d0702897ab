"""ZeroMQ in front of the catalogue. docs/protocol.md describes what travels."""
