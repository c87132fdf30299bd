"""The `teahouse-server` command."""
