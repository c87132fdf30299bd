"""What admins do: their acts and the log of them, reports, corrections, search and daily figures."""
