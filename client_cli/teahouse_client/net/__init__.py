"""From an address to a WebSocket that reconnects."""
