"""The message board (留言版)."""

from sqlalchemy import Connection, Select, false, insert, select, update

from teahouse_protocol import pb
from teahouse_protocol.refusal import because
from teahouse_server.storage.paging import Paging
from teahouse_server.storage.schema import accounts, posts

_POSTS: Select[int, str, str, int, bool] = select(
    posts.c.id, accounts.c.name, posts.c.text, posts.c.posted_at, accounts.c.admin
).join(accounts)


def read(connection: Connection, paging: Paging) -> pb.Board:
    rows, following = paging.newest_first(connection, _POSTS.where(posts.c.removed == false()), posts.c.id)
    return pb.Board(posts=[_message(*row) for row in rows], next=following)


def write(connection: Connection, account_id: int, key: str, text: str, now: int) -> pb.Board:
    this = _POSTS.where(posts.c.account_id == account_id, posts.c.key == key)
    if connection.execute(this).first() is None:
        row = {"account_id": account_id, "key": key, "text": text, "posted_at": now, "removed": False}
        connection.execute(insert(posts), row)
    return pb.Board(posts=[_message(*connection.execute(this).one())])


def set_removed(connection: Connection, post_id: int, removed: bool) -> None:
    """A removed post is kept, so that its key still stops a late copy."""
    if (
        post_id >= 2**31
        or not connection.execute(update(posts).where(posts.c.id == post_id).values(removed=removed)).rowcount
    ):
        raise because(pb.CAUSE_NO_SUCH_POST, post_id)


def _message(post_id: int, author: str, text: str, posted_at: int, admin: bool) -> pb.Board.Post:
    return pb.Board.Post(id=post_id, author=author, text=text, posted_at=posted_at, admin=admin)
