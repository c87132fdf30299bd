"""Reading what is typed: commands, names, times and links."""
