"""What `teahouse --help` says."""

from enum import unique

from teahouse_client.i18n.sentence import Sentence


@unique
class CliSay(Sentence):
    ABOUT = "Play at a Teahouse server, or against bots on this machine."
    ABOUT_PLAY = "play a game; without --server, against bots on this machine"
    ABOUT_REGISTER = "give your guest account a password, so that you can log in from elsewhere"
    ABOUT_LOGIN = "log in to a registered account on this machine"
    ABOUT_LOGOUT = "revoke this machine's login to a registered account"
    ABOUT_PASSWORD = "change your password, and log your other machines out"
    ABOUT_ADMIN = "carry out one admin command, after `teahouse login`"
    ABOUT_ROOMS = "list a server's rooms"
    ABOUT_EXPORT = "write who won which Bo Bing cakes to a CSV file for Excel"
    ABOUT_PROTOS = "copy out the .proto files, for a client of your own"
    FLAG_FOLDER = "they go to DIR/teahouse_protocol/v1/"
    FLAG_TRACE = "print each message as protobuf text, secrets hidden; with FILE, append them to it"
    FLAG_FILE = "the file to write"
    FLAG_SINCE = "only games that ended since 18:00, 3h, 90m, today, 2026-09-25 or '2026-09-25 18:00'"
    FLAG_FORCE = "replace the file if it exists"
    FLAG_NO_SEAT = "start in the lobby, without sitting down"
    FLAG_GAME = "the game (default: doudizhu)"
    FLAG_SERVER = (
        "host:port, ws://host:port/ws or wss://...; repeat it for fallbacks "
        "(default: a server on this machine, started if need be)"
    )
    FLAG_CA = "for wss://, trust the private authority in this PEM file instead of the system's"
    FLAG_EVERYWHERE = "revoke the account's logins on every machine"
    FLAG_ACT = (
        "who, kick, mute, unmute, ban, unban, announce, grant, void, drain, undrain, unpost, repost; "
        "for Bo Bing, overview, start, stop, pause, resume, startbp, nextbp, kout, stopbp, finish, unfinish; "
        "for a party, setup, guests, move, admit, rename, remove, link, final, prizes, tick, untick, strike, "
        "unstrike, afresh"
    )
    FLAG_WORDS = "what follows the command in the client, such as a name and a time (10m, 2h, 7d)"
    FLAG_PROFILE = "which of this machine's players to be; a second terminal gets a new one by itself"
    FLAG_NAME = "the player's name"
    FLAG_NEW_NAME = "register under this name instead of the guest's"
    FLAG_SEATS = "players at the table (default: as in the game's first room; in Bo Bing, 4 with bots)"
    FLAG_ROOM = "sit in this room; `teahouse rooms` lists them"
    FLAG_BOTS = "fill the empty seats with bots (always so without --server)"
    FLAG_AUTO = "play the first hint, or roll, at every turn"
    FLAG_EASY = "the bots that you add play at the easy level"
    FLAG_FAST = "the bots that you add move without a pause"
    FLAG_GAMES = "leave after N games"
    FLAG_CLOCK = "keep the turn clock when alone with bots on this machine"
    NOT_A_COUNT = "{text} is not a whole number from 1 up"
    ERROR = "teahouse: {cause}"
    ABOUT_REPLAY = "step through a finished game, with all hands open"
    ABOUT_VERIFY = "check a finished game's cards or dice against its seed"
    FLAG_LANG = "the language (default: the locale's)"
    FLAG_PRIVATE = "open a private table, and get a code for your friends"
    FLAG_TABLE = "join the server's party at this table, by its name or number"
    FLAG_DOOR_CODE = "the party's door code; without it, you are asked if there is one"
    FLAG_ROOMS = "on a server with a party, write the rooms' games instead of the party's"
    ONLY_AT_PARTY = "--door-code is for the party, so it does not go with --room, --private or --code"
    FLAG_CODE = "sit at the private table with this code"
    FLAG_WATCH = "watch a room, table '#7' or a private table's code; without one, any game"
    FLAG_GAME_ID = "such as 17-3 (default: your latest game), or a file that the browser or --save wrote"
    FLAG_SAVED_GAME = "read the game from a file that --save wrote, not from a server"
    FLAG_SAVE = "also write the game to a new file, as protobuf text"
    NEEDS_SEAT = "--private and --code take a seat; to watch a private table, use --watch CODE"
    FLAG_WEB = "play in your web browser, as the same player"
    NOT_WITH_WEB = "{flag} does not go with --web; choose that on the page"
    WEB_LINK = (
        "Opening your browser as {name}. If it does not open, use this link, once, within {minutes} minutes:"
    )
    WEB_KEEP_OPEN = "The server on this machine runs until you press Ctrl-C."
