"""What the screen says of itself: its size, its bell and a replay's keys."""

from enum import unique

from teahouse_terminal.i18n.sentence import Sentence


@unique
class ScreenSay(Sentence):
    TOO_SMALL = "Please make the window larger."
    BELL_ON = "The bell rings when your turn comes. bell turns it off."
    BELL_OFF = "The bell is off. bell turns it on again."
    USAGE_BELL = "Type bell, bell on or bell off."
    AUTOPASS_ON = "When nothing of yours beats the play, you pass after a moment. autopass turns that off."
    AUTOPASS_OFF = "You pass only when you say so. autopass turns automatic passing on."
    USAGE_AUTOPASS = "Type autopass, autopass on or autopass off."
    FLAG_AUTOPASS = "pass by yourself when nothing beats the play"
    FLAG_NO_BELL = "do not ring the terminal's bell when your turn comes"
    KEYS_STEPS = "(Right: on | Left: back | Home, End | Esc closes)"
