"""The commands that are typed during `teahouse play`. `dispatch` finds the one that a line names."""
