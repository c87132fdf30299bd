"""The words that argparse adds to the help and to its errors."""

import argparse

from teahouse_terminal.i18n.language import catalogue, current_language


def translate_argparse() -> None:
    """argparse asks gettext, which goes by the locale alone and has no catalogue for it."""
    vars(argparse)["_"] = lambda english: catalogue(current_language(), "argparse").get(english, english)
