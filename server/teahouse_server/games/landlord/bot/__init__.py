"""The normal and expert bots of both games. They are given a seat's view, and keep nothing between moves."""
