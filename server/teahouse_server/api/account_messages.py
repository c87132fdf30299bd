"""An account, as the protocol shows it."""

from teahouse_protocol import pb
from teahouse_server.storage.accounts import Account, Standing
from teahouse_server.table.titles import title


def account_message(account: Account) -> pb.Account:
    return pb.Account(
        id=account.id,
        name=account.name,
        registered=account.password_hash is not None,
        points=account.points,
        coins=account.coins,
        title=title(account.points),
        admin=account.admin,
        bot=account.declared_bot,
    )


def details_message(account: Account, now: int) -> pb.AccountDetails:
    def restriction(until: int, reason: str) -> pb.Restriction | None:
        return pb.Restriction(seconds=until - now, reason=reason) if until > now else None

    return pb.AccountDetails(
        account=account_message(account),
        created_at=account.created_at,
        ban=restriction(account.banned_until, account.ban_reason),
        mute=restriction(account.muted_until, account.mute_reason),
        test=account.standing == Standing.TEST,
    )
