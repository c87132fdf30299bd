"""The log of admins' acts."""

import logging
from collections.abc import Iterator
from typing import NamedTuple

import msgspec
from sqlalchemy import Connection, insert, select

from teahouse_protocol import pb
from teahouse_server.moderation import acts
from teahouse_server.moderation.acts import Act, Who
from teahouse_server.storage.schema import accounts, admin_acts

log = logging.getLogger(__name__)


class Entry(NamedTuple):
    done_at: int
    admin: str | None
    """None for the server's command line."""
    act: Act
    reason: str


def add(
    connection: Connection,
    admin_id: int | None,
    act: Act,
    now: int,
    *,
    key: str | None = None,
    reason: str = "",
    reply: pb.Reply | None = None,
    relay: str | None = None,
) -> None:
    player: Who | None = getattr(act, "player", None)
    row = insert(admin_acts).values(admin_id=admin_id, key=key, act=_encoded(act), reason=reason, done_at=now)
    player_id = (player and player.account_id) or None  # a bot has none
    connection.execute(
        row.values(player_id=player_id, relay=relay, reply=reply and reply.SerializeToString())
    )


def earlier_reply(connection: Connection, admin_id: int, key: str) -> pb.Reply | None:
    """To the act that was done with this key, if one was."""
    row = connection.execute(select(admin_acts.c.reply).filter_by(admin_id=admin_id, key=key)).first()
    if row is None:
        return None
    return pb.Reply(done=pb.Done()) if row.reply is None else pb.Reply.FromString(row.reply)


def was_done_since(connection: Connection, admin_id: int, act: acts.OnAccount, since: int) -> bool:
    same = select(admin_acts).filter_by(player_id=act.player.account_id, admin_id=admin_id, act=_encoded(act))
    return connection.execute(same.where(admin_acts.c.done_at > since)).first() is not None


def entries(connection: Connection) -> Iterator[Entry]:
    """Oldest first."""
    query = select(admin_acts.c.done_at, accounts.c.name, admin_acts.c.act, admin_acts.c.reason)
    for done_at, admin, act, reason in connection.execute(
        query.outerjoin(accounts).where(admin_acts.c.relay.is_(None)).order_by(admin_acts.c.id)
    ):
        yield Entry(done_at, admin, acts.decode(act), reason)


def in_words(act: Act, reason: str = "", language: str = "en") -> str:
    words, colon = (act.words().zh, "：") if language == "zh" else (act.words().en, ": ")
    return words + colon + reason if reason else words


def tell_operator(admin_name: str, act: Act, reason: str = "") -> None:
    """In the server's own log, once the act is stored."""
    log.info("An admin acted", extra={"admin": admin_name, "act": in_words(act, reason)})


def _encoded(act: Act) -> str:
    return msgspec.json.encode(act).decode()
