"""The `teahouse` command, above the library, the terminal client, the load tester and the arena."""
