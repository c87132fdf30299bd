"""The load tester: simulated players that load a server with real games, and check what it tells them."""
