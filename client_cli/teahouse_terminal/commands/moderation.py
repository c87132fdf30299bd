"""An admin's commands on posts, tables and the server as a whole."""

import re
from functools import partial

from rich.text import Text

from teahouse_client.client import Client
from teahouse_client.errors import ClientError
from teahouse_protocol import pb
from teahouse_terminal.i18n import Say, Sentence
from teahouse_terminal.party.party_lookup import is_party_table
from teahouse_terminal.places.room_lookup import find_room, party_table_id, room_names
from teahouse_terminal.text.columns import in_columns
from teahouse_terminal.typed.parsing import Command, normalised
from teahouse_terminal.ui.screen import Screen


class ModerationCommands:
    def __init__(self, client: Client, screen: Screen) -> None:
        self._client = client
        self._admin = client.admin
        self._screen = screen
        self.commands: dict[str, Command] = {
            "who": self._who,
            "announce": self._announce,
            "void": self._void,
            "drain": partial(self._set_draining, True),
            "undrain": partial(self._set_draining, False),
            "unpost": self._remove_post,
            "repost": self._restore_post,
        }

    async def _who(self, _: str) -> None:
        online = await self._admin.who()
        total = Text(Say.WHO_TOTAL(players=online.total, games=online.games))
        names = await room_names(self._client)
        single = {each.room.id for each in await self._client.rooms() if each.room.single_table}
        rows = [
            _who_row(each, names.get(each.room_id, ""), each.room_id in single) for each in online.players
        ]
        self._screen.show_page([*in_columns(Say.WHO_COLUMNS(), rows), total])

    async def _announce(self, text: str) -> None:
        if not text:
            raise ClientError(Say.USAGE_ANNOUNCE())
        await self._admin.announce(text)
        self._screen.show(Say.DID_ANNOUNCE())

    async def _void(self, word: str) -> None:
        """A bare number is a table's here, since a shell takes #7 for a comment."""
        if not word:
            raise ClientError(Say.USAGE_VOID())
        where = (
            _number(word)
            or await party_table_id(self._client, word)
            or (await find_room(self._client, word)).room.id
        )
        await self._admin.void(where)
        self._screen.show(Say.DID_VOID(place=f"#{where}" if isinstance(where, int) else where))

    async def _set_draining(self, on: bool, words: str) -> None:
        if words:  # `drain off` must not drain
            raise ClientError(Say.USAGE_DRAIN())
        await self._admin.set_draining(on)
        self._screen.show(Say.DID_DRAIN() if on else Say.DID_UNDRAIN())

    async def _remove_post(self, word: str) -> None:
        await self._admin.remove_post(post_id := _post_id(word, Say.USAGE_UNPOST))
        self._screen.show(Say.DID_UNPOST(id=post_id))

    async def _restore_post(self, word: str) -> None:
        await self._admin.restore_post(post_id := _post_id(word, Say.USAGE_REPOST))
        self._screen.show(Say.DID_REPOST(id=post_id))


def _number(word: str) -> int:
    number = re.fullmatch("#?([0-9]{1,9})", normalised(word))
    return int(number[1]) if number else 0


def _post_id(word: str, usage: Sentence) -> int:
    if not (post_id := _number(word)):
        raise ClientError(usage())
    return post_id


def _who_row(player: pb.Online.Player, room: str, single_table: bool) -> list[str]:
    table = player.room_id if single_table else f"#{player.table_id} {player.room_id}"
    if not player.table_id or is_party_table(player.room_id):
        table = ""
    return [
        room,
        player.name,
        player.address or player.node_url,
        table,
        Say.IS_MUTED() if player.muted else "",
    ]
