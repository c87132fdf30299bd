"""The Teahouse game server."""
