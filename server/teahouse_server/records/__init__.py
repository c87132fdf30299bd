"""What has been played and written: results, ledgers, profiles, leaderboards and the message board."""
