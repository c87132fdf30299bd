"""The sentences of tournaments."""

from enum import unique

from teahouse_terminal.i18n.sentence import Sentence


@unique
class TournamentSay(Sentence):
    ROOM = "Tournament"
    HEADING = "{name}: deal {deal} of {deals}, table {table}"
    ABOUT = "{name} (复式赛): rounds: {rounds}; deals in each: {deals}."
    ENTERED = "You have entered. You will be seated when it begins."
    ENTERED_LATE = "You have entered, and will be seated in the next round."
    SEAT_NEXT_DEAL = "You will be seated for the next deal."
    ASKING = "You are out of this tournament. The organiser can see that you ask to come back."
    OUT = "You are no longer in the tournament. To ask to come back, type tournament {code}"
    SEATED = "Round {round} of {rounds}: you have seat {direction} at table {table}."
    SCORED = "You scored {score}. The comparison comes when every table has finished."
    HELD = "You scored {score}. Tables still playing: {count}."
    WAITING = "Waiting for the tournament. Type tournament for the standings."
    NEXT_DEAL = "The next deal is coming."
    PAUSED = "The organiser has paused the tournament."
    COMPARISON = "Deal {deal}, among those who held your cards:"
    BEST = "To see the best of them, type replay {id}"
    OWN_PLACE = "You are {place} of {count}, with {percent}."
    STANDINGS = "Standings"
    FINAL = "Final standings"
    ENTRANTS = "Entered: {count}"
    VOID = "void"
    STOOD_IN = "a bot played"
    IS_OUT = "out"
    BOT = "Bot {seat}"
    NONE_LISTED = "No tournament is listed. To enter one, type tournament and its code or link."
    HOW_TO_ENTER = "To enter one, type tournament and its code."
    NOT_IN_ONE = "You are in no tournament."
    ASK_WITHDRAW = "Withdraw? Once it has begun, only the organiser can let you back in. [y/N] "
    LEFT_SEAT = "A bot plays your seat. To take it back, type tournament {code}"
    PASSED_OUT = "Game {id}: all three passed, so it scores 0."
    PLAYED = "Tournaments: {count}, with a mean of {percent}"
    BY_TOURNAMENTS = "tournaments"
    BY_WEEK = "week"
    BY_MONTH = "month"
    FLAG = "enter the tournament with this code or link"
