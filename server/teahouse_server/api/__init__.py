"""The protocol's requests: one session for each connection, its limits, and a handler for each request."""
