"""`teahouse replay`: steps through a finished game."""

import argparse

from teahouse_client.client import Client
from teahouse_client.errors import ClientError
from teahouse_client.snapshot import share_of
from teahouse_command import named_game
from teahouse_protocol import pb
from teahouse_terminal.commands.replay import replay_steps
from teahouse_terminal.finished_games import is_export, save_game
from teahouse_terminal.i18n.study import StudySay
from teahouse_terminal.study.review import add_review
from teahouse_terminal.ui.screen import at_terminal, print_line


def add_arguments(parser: argparse.ArgumentParser) -> None:
    named_game.add_arguments(parser)
    parser.add_argument("--review", action="store_true", help=StudySay.FLAG_REVIEW())
    export = parser.add_mutually_exclusive_group()
    export.add_argument("--line", type=int, metavar="N", help=StudySay.FLAG_LINE())
    export.add_argument("--list", action="store_true", help=StudySay.FLAG_LIST())


def run(args: argparse.Namespace) -> None:
    reviews: list[pb.Review] = []

    async def ask_for_review(client: Client, result: pb.GameResult, account_id: int) -> None:
        share = share_of(result, account_id)
        reviews.append(await client.review(result.game.id, seat=share.seat if share else 0))

    if (path := named_game.named_file(args)) and is_export(path):
        from teahouse_command.exported_games import exported_game, listing  # slow to load

        if args.list:
            for entry in listing(path):
                print(entry)
            return
        result = exported_game(path, args.line)
        if args.save:
            save_game(result, args.save)
    elif args.list or args.line is not None:
        if path:
            path.stat()  # a missing file has an error of its own
        raise ClientError(StudySay.NOT_AN_EXPORT())
    else:
        result, _ = named_game.named_game(args, ask_for_review if args.review else None)
    steps = replay_steps(result)
    if args.review:
        if not reviews:
            raise ClientError(StudySay.NO_REVIEW_OF_FILE())
        add_review(steps, result, reviews[0])
    if at_terminal():
        from teahouse_terminal.ui.replay_viewer import step_through  # slow to load

        step_through(steps)
    else:
        for step in steps:
            for line in step:
                print_line(line)
            print_line("")
