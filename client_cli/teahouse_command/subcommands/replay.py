"""`teahouse replay`: steps through a finished game."""

import argparse

from teahouse_command.named_game import add_arguments as add_arguments
from teahouse_command.named_game import named_game
from teahouse_terminal.commands.replay import replay_steps
from teahouse_terminal.ui.screen import at_terminal, print_line


def run(args: argparse.Namespace) -> None:
    steps = replay_steps(named_game(args)[0])
    if at_terminal():
        from teahouse_terminal.ui.replay_viewer import step_through  # slow to load

        step_through(steps)
    else:
        for step in steps:
            for line in step:
                print_line(line)
            print_line("")
