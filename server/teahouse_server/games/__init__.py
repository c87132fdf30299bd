"""The games: rules, scoring, views and bots. No I/O."""
