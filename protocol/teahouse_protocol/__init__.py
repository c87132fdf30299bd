"""The wire protocol, and the few things both of its ends must compute alike."""
