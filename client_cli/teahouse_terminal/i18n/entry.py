"""What is said on the way in: finding a player, a room, and a game to read."""

from teahouse_terminal.i18n.sentence import Sentence


class EntrySay(Sentence):
    ASK_WHERE = "Where to? Type a room's name or number, or a table's code; rooms lists them, quit exits."
    ASK_WHAT_TO_WATCH = "Watch where? Type a room's name or a table's code; tables lists them, quit exits."
    ASK_ROOM = "Another room (or just Enter, for the lobby): "
    SEVERAL_ROOMS = "'{word}' could be any of these rooms: {rooms}"
    MISTYPED_CODE = (
        "No table has the code '{word}'. Check it: a code is six letters and digits, with no 0, 1, I or O."
    )
    NAME_IN_USE = (
        "The name {name} is taken. Choose another; or, if you registered it, type it again to log in."
    )
    ASK_PASSWORD_OF = "Password of {name} (or just Enter, to choose another name): "
    ASK_PASSWORD_EXPIRED = "{name} was logged out here. Password (or just Enter, to stop): "
    ASK_OTHER_NAME = "Another name (or just Enter, to stop): "
    ASK_ACCOUNT_AGAIN = "Name (or just Enter, for {name}): "
    PASSWORDS_DIFFER = "The two passwords differ. Try again, or just press Enter to stop."
    PROFILE_SKIPPED = "The profile in {path} is damaged, and was passed over."
    PROFILE_SET_ASIDE = "Profile {profile} was damaged, so it starts afresh. Its file is kept as {path}"
    RECEIPT_SKIPPED = "The receipt in {path} is damaged, so the game is checked without it."
    ONLY_THE_PLAYER = (
        "{cause} Profile {profile} is playing in another terminal: if only that player may read this, "
        "ask for it there, or quit there first."
    )
