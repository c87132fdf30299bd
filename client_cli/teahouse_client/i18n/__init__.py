"""Every sentence that the terminal client shows: in English in the enums, in Chinese under zh/."""

from teahouse_client.i18n.account import AccountSay
from teahouse_client.i18n.command_line import CliSay
from teahouse_client.i18n.errors import explain
from teahouse_client.i18n.guide import Guide
from teahouse_client.i18n.moderation import AdminSay
from teahouse_client.i18n.party import PartySay
from teahouse_client.i18n.say import Say
from teahouse_client.i18n.sentence import Sentence, sanitised

__all__ = ["AccountSay", "AdminSay", "CliSay", "Guide", "PartySay", "Say", "Sentence", "explain", "sanitised"]
