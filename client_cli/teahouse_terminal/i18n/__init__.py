"""Every sentence that the terminal client shows: in English in the enums, in Chinese under zh/."""

from teahouse_client.printable import sanitised
from teahouse_terminal.i18n.account import AccountSay
from teahouse_terminal.i18n.command_line import CliSay
from teahouse_terminal.i18n.errors import explain
from teahouse_terminal.i18n.guide import Guide
from teahouse_terminal.i18n.moderation import AdminSay
from teahouse_terminal.i18n.party import PartySay
from teahouse_terminal.i18n.say import Say
from teahouse_terminal.i18n.sentence import Sentence

__all__ = ["AccountSay", "AdminSay", "CliSay", "Guide", "PartySay", "Say", "Sentence", "explain", "sanitised"]
