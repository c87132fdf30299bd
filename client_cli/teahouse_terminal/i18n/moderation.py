"""What an admin is told of accounts, reports and the day's figures."""

from enum import unique

from teahouse_terminal.i18n.sentence import Sentence


@unique
class AdminSay(Sentence):
    # Acts on a player
    USAGE_RESTRICT = "Type {command} NAME [TIME] [REASON]. A reason without a time follows a colon."
    USAGE_ADJUST = "Type adjust NAME POINTS [REASON], with 1 to {most} points, or minus as many."
    DID_ADJUST = "Changed the points of {name} by {points}."
    USAGE_REVERSE = "Type reverse NAME SINCE [REASON]. SINCE is like 18:00, 3h, 2d, today or 2026-09-25."
    IN_THE_FUTURE = "{since} is still to come, so nothing was done."
    DID_REVERSE = "Undid the games of {name} since {since}. Games: {games}. Points: {points}. Coins: {coins}."
    NOTHING_TO_REVERSE = "{name} has no game since {since} that is left to undo."
    USAGE_DATA = "Type data NAME, and if you like a file's name that ends in .json."
    USAGE_ERASE = "Type erase and the player's name; you are then shown how to confirm."
    CONFIRM_ERASE = 'This deletes {name} for good. To do it, type: erase "{name}" yes'
    DID_ERASE = "Deleted the account of {name}."

    # Accounts
    ACCOUNTS = "Accounts, newest first"
    BANS = "Banned accounts"
    MUTES = "Muted accounts"
    ACCOUNT = "{name}: {kind}, since {created}; points {points}, coins {coins}"
    ACCOUNT_COLUMNS = "Name,Kind,Since,Points,Coins"
    GUEST = "guest"
    REGISTERED = "registered"
    TEST = "test account"
    IS_BANNED = "Banned {term}."
    IS_MUTED = "Muted {term}."
    OPPONENTS = "Usual opponents, and what {name} gained with them. Latest games read: {games}"
    OPPONENT_COLUMNS = "Opponent,Games,Their escapes,Points,Coins"
    BOTS = "(bots)"

    # Reports
    OPEN_REPORTS = "Open reports, newest first. Type close NUMBER [NOTE] when one is dealt with."
    CLOSED_REPORTS = "Closed reports, newest first"
    REPORT = "#{id} {when} {reporter} reports {name}"
    REPORT_CHAT = "Chat in {room}:"
    REPORT_CLOSED = "Closed by {name}, {when}. {note}"
    USAGE_REPORTS = "Type reports, or reports closed."
    USAGE_CLOSE = "Type close, the report's number, and a note if you like."
    DID_CLOSE = "Closed report #{id}."

    # Figures and invitations
    USAGE_FIGURES = "Type figures, and if you like a number of days from 1 to {most}."
    FIGURE_COLUMNS = "Day,Players,New accounts,Games,Escapes"
    WINNERS = "Biggest winners: {winners}"
    USAGE_INVITE = "Type invite [PLAYERS] [TIME], such as invite 20 3d: up to 1000 players and 365d."
    DID_RESET = "{name} is logged out everywhere. This link sets their new password, once, within {time}:"
    INVITATION = "Invitation {code}. Accounts that it opens: {uses}, within {time}."
