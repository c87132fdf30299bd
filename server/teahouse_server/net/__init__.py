"""WebSocket, limits, login and dispatch."""
