"""What `teahouse --help` says of the commands for bot authors, which themselves speak English."""

from enum import unique

from teahouse_client.i18n.sentence import Sentence


@unique
class ArenaSay(Sentence):
    ABOUT_ARENA = "measure one Dou Dizhu bot against another, with no server"
    ABOUT_BOT = "let a bot of your own play at a server, unattended"
    ABOUT_EXPORT_GAMES = "write a server's finished games, move by move, to a JSON Lines file"
