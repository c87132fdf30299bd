"""Sockets and bytes: WebSocket, HTTP, TLS and metrics."""
