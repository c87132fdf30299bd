"""What a player is told of fair play, of admins' acts, and of their own account."""

from enum import unique

from teahouse_terminal.i18n.sentence import Sentence


@unique
class AccountSay(Sentence):
    # Lengths of time
    ONE_DAY = "{count} day"
    DAYS = "{count} days"
    HOURS = "{count} h"
    MINUTES = "{count} min"
    SECONDS = "{count} s"
    TERM = "for {time}"

    # Names
    ADMIN_MARK = "[admin]"
    BOT_MARK = "[bot]"
    DELETED_PLAYER = "(deleted player {id})"
    NO_PLAYER_CALLED = "No player is called '{name}'."
    AMBIGUOUS_NAME = "That could mean more than one player, so nothing was done. Write one of these:"
    UNCLOSED_QUOTE = 'Put the name between two quotation marks, as in "Lin 3D".'

    # Fair play
    FOR_NOTHING = "This deal is for nothing: someone here has reached today's limit on gains."
    COUNTS_AGAIN = "The next deal counts again."
    WAS_FOR_NOTHING = "This deal was for nothing: no points or coins changed hands."
    BRIEFLY_FOR_NOTHING = "for nothing"
    ESCAPE_WAIT = "You have escaped (逃跑) too often today. Wait {time}, or play at a private table."
    SHORT_OF_COINS = "You need {needed} coins. Type relief to claim today's {relief} (救济金)."
    GOT_RELIEF = "You have claimed today's relief (救济金). Coins: {coins}."
    RELIEF_CLAIMED = "You have had today's relief (救济金). The next is in {time}."
    NOT_SHORT = "Relief (救济金) is for players with fewer than {needed} coins."
    RUNNING_SCORE = "Running score: {scores}"
    NO_RUNNING_SCORE = "A private table keeps a running score, from its first game on."
    QUOTE_SCORE = "Leaving now ends the deal as an escape (逃跑): -{score} on your running score."
    QUOTE_NO_COST = "Leaving now ends the deal for everyone, and is an escape (逃跑)."
    ASK_LEAVE = "Really leave? yes (y), no (n), or disconnect for now (d): "
    ESCAPED = "{name} escapes (逃跑)."

    # Records
    WIN_RATE = "{totals}, win rate {percent}%"
    NEXT_TITLE = "Points to the next title, {title}: {points}"
    NEXT_TITLE_UNNAMED = "Points to the next title: {points}"
    LEDGER_OF = "The points and coins of {name}, newest first"
    LEDGER_RELIEF = "relief (救济金)"
    LEDGER_ADJUSTMENT = "adjusted by an admin"
    LEDGER_REVERSAL = "game {id} undone"
    LEDGER_NOTE = "{reason}: {note}"

    # Admins' acts
    BANNED = "An admin has banned this account {term}."
    REVERSED = "{outcome} (undone by an admin)"
    MUTED = "An admin has muted you {term}."
    UNMUTED = "You may chat and post again."
    WITH_REASON = "{sentence} Reason: {reason}"
    CORRECTED = "While you were away, an admin changed your points by {points} and your coins by {coins}."
    ESCAPED_BY_TIMEOUTS = "It counted as an escape (逃跑) because your turn ran out three times."
    ESCAPED_BY_ABSENCE = "It counted as an escape (逃跑) because you were offline for too long."
    PRICE_IN_POINTS = "That would cost {points} points and {coins} coins, as things stand."
    PRICE_IN_SCORE = "That would score -{score} for you, as things stand."
    ADJUSTED = "An admin has changed your balance. Points: {points}. Coins: {coins}. See ledger."
    USAGE_REPORT = "Type report NAME: and what is wrong."
    REPORTED = "Reported {name} to the admins."
    REPORTED_WITH_CHAT = "Reported {name} to the admins, with this table's recent chat."

    # Who may play
    BY_INVITATION = "New players need an invitation here. If you have an account, use `teahouse login`."
    ASK_INVITATION = "Invitation code or link (or just Enter, to give up): "
    BAD_INVITATION = "That invitation is unknown, used up or expired. Ask an admin for another."
    NEEDS_INVITATION = (
        "new players need an invitation: use `teahouse play --invitation CODE`, or `teahouse login`"
    )
    REGISTER_NOW = "Only registered players may do that here. Choose a password to go on, or just Enter."
    NEEDS_REGISTRATION = (
        "Only registered players may do that here. Type register, or run `teahouse register`."
    )

    # One's own data
    DOWNLOADED = "Wrote all that the server keeps about {name} to {path}."
    DELETION_WARNING = (
        "This deletes {name} for good, with all points, coins and posts. download saves a copy."
    )
    ASK_NAME_TO_DELETE = "Type the account's name to delete it: "
    NOT_DELETED = "That is not the account's name; nothing was deleted."
    DELETED = "{name} is deleted, and forgotten on this machine."
