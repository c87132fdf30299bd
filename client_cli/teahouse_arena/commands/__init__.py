"""The subcommands that this package adds to `teahouse`. Each has `add_arguments` and `run`."""
