"""The flags of `teahouse`, and what each of its subcommands does with them."""
