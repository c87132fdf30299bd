"""Every sentence that the terminal client shows: in English in the enums, in Chinese under zh/."""

from teahouse_client.words.causes import why
from teahouse_client.words.command_line import CliSay
from teahouse_client.words.games import BobingSay, DdzSay
from teahouse_client.words.guide import Guide
from teahouse_client.words.say import Say
from teahouse_client.words.sentence import Sentence, harmless

__all__ = ["BobingSay", "CliSay", "DdzSay", "Guide", "Say", "Sentence", "harmless", "why"]
