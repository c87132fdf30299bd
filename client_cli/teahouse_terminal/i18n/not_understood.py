"""What is said of a line that is neither a command nor a move."""

from enum import unique

from teahouse_terminal.i18n.sentence import Sentence


@unique
class TypedSay(Sentence):
    AT_TABLE = "'{text}' is neither a command nor a move. {example}"
    IN_LOBBY = "'{text}' is no command. Type join to play, a private table's code, or help."
    NO_SUCH_CODE = "'{text}' is no command, and no open table has that code. Type join to play, or help."
    GET_READY = "Type ready to play, say hello to chat, or help."
    CHAT = "Type say hello to chat, or help."
    NOT_ASKED = "It is not your turn. Type say hello to chat, or help."
