"""The error that every check of the settings raises."""


class SettingsError(Exception):
    """What is wrong with the settings, and where."""
