"""All that a server keeps about an account, put together from its parts."""

from teahouse_client.async_session import AsyncSession
from teahouse_protocol import pb


async def fetch_account_data(session: AsyncSession, player: str) -> pb.AccountData:
    """Without a name, the session's own."""
    whole, cursor = pb.AccountData(), ""
    while True:
        asked = pb.GetAccountData(player=player, cursor=cursor)
        part = (await session.request(pb.ClientMessage(get_account_data=asked))).account_data
        whole.MergeFrom(part)
        if not (cursor := part.next):
            whole.ClearField("next")
            return whole
