"""Who this terminal is: which profile it uses, and how that becomes a login."""

import asyncio
from collections.abc import Awaitable, Callable

from teahouse_client.client import Client
from teahouse_client.errors import ClientError
from teahouse_client.i18n import AccountSay, Say, explain
from teahouse_client.terminal.profiles import DEFAULT, Profile, Profiles, SavedPlayer
from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal

Show = Callable[[str], None]
Ask = Callable[[str, str], Awaitable[str]]
"""Asks a question, after a remark such as what was wrong with the last answer."""

_BAD_NAMES = (pb.ERROR_CODE_NAME_TAKEN, pb.ERROR_CODE_BAD_NAME, pb.ERROR_CODE_NAME_RESERVED)


class Identity:
    def __init__(self, profiles: Profiles, profile: Profile, show: Show) -> None:
        self.profile = profile
        self.invitation = ""
        """A code or link, in case a new account needs one."""
        self.receipts = profiles.receipts
        self._profiles = profiles
        self._show = show
        self._seated: bool | None = None

    @classmethod
    def for_play(cls, profiles: Profiles, profile_name: str | None, name: str, show: Show) -> "Identity":
        """Takes a player over from another terminal only if that player was asked for."""
        if profile_name is None and not name and (seated := profiles.claim_seated()):
            if seated.name != DEFAULT:
                show(Say.LEFT_A_SEAT(profile=seated.name))
            return cls(profiles, seated, show)
        if profile_name is not None:
            chosen: Profile | None = profiles.named(profile_name)
        else:
            chosen = profiles.holding(name) if name else None
        if chosen is None:
            chosen = profiles.claim_free(empty=bool(name))
            if chosen.name != DEFAULT and not name:
                show(Say.SECOND_PLAYER(profile=chosen.name))
        elif name and (player := chosen.load()) and player.name.casefold() != name.casefold():
            raise ClientError(Say.OTHER_NAME(profile=chosen.name, name=player.name))
        elif not chosen.claim():
            show(Say.TAKING_OVER())
        return cls(profiles, chosen, show)

    @classmethod
    def for_subcommand(cls, profiles: Profiles, profile_name: str | None, show: Show) -> "Identity":
        """For the short commands, whose login must not throw a player out of a game."""
        profile = profiles.named(DEFAULT if profile_name is None else profile_name)
        if not profile.claim():
            raise ClientError(Say.PROFILE_IN_USE(profile=profile.name))
        return cls(profiles, profile, show)

    def player(self) -> SavedPlayer:
        if (player := self.profile.load()) is None:
            raise ClientError(Say.NOBODY_HERE(profile=self.profile.name))
        return player

    async def hold(self) -> None:
        """Claims the profile as soon as the terminal that it was taken from lets go."""
        while not self.profile.claim():
            await asyncio.sleep(0.2)

    async def log_in(self, client: Client, name: str = "", ask: Ask | None = None) -> pb.Welcome:
        """As the profile's player, or else as a new guest."""
        welcome = await self._log_in_as_saved_player(client) or await self._new_guest(client, name, ask)
        self.remember(client)
        return welcome

    def remember(self, client: Client) -> None:
        player = SavedPlayer(client.account.name, client.token, client.account.registered)
        if player != self.profile.load():
            self.profile.save(player)

    def forget(self, account_id: int) -> None:
        """Empties the profile of an account that has been deleted."""
        self.profile.forget()
        self.receipts.forget(account_id)

    def remember_seat(self, client: Client) -> None:
        if (seated := bool(client.table and client.table.your_seat)) != self._seated:
            self._seated = seated
            self.profile.mark_seated(seated)

    def set_aside_other_player(self, client: Client) -> None:
        """Sets the profile's player aside, if the client has logged in as another."""
        if (player := self.profile.load()) and player.name != client.account.name:
            self._show(Say.SET_ASIDE(name=player.name, profile=self._profiles.set_aside(self.profile).name))

    async def _log_in_as_saved_player(self, client: Client) -> pb.Welcome | None:
        player = self.profile.load()
        if player is None:
            return None
        try:
            return await client.log_in_with_token(player.token)
        except Refusal as refusal:
            if refusal.code != pb.ERROR_CODE_BAD_TOKEN:
                raise
        if player.registered:
            raise ClientError(Say.LOGIN_EXPIRED(name=player.name))
        self._profiles.set_aside(self.profile)  # the server may only be running on another database today
        self._show(Say.GUEST_FORGOTTEN(name=player.name))
        return None

    async def _new_guest(self, client: Client, name: str, ask: Ask | None) -> pb.Welcome:
        invitation = self.invitation
        if client.greeting.access == pb.ACCESS_INVITED and not invitation:
            invitation = await _ask_invitation(ask, AccountSay.BY_INVITATION())
        chosen = name or (await ask(Say.ASK_NAME(), "") if ask else "")
        while True:
            try:
                return await client.log_in_as_guest(chosen, invitation=invitation.rpartition("/invite/")[2])
            except Refusal as refusal:
                if refusal.code == pb.ERROR_CODE_INVITATION_NEEDED:
                    if invitation and ask is None:
                        raise ClientError(AccountSay.BAD_INVITATION()) from None
                    remark = AccountSay.BAD_INVITATION if invitation else AccountSay.BY_INVITATION
                    invitation = await _ask_invitation(ask, remark())
                    continue
                if refusal.code not in _BAD_NAMES:
                    raise
                taken = refusal.code == pb.ERROR_CODE_NAME_TAKEN
                cause = Say.NAME_TAKEN(cause=explain(refusal)) if taken else explain(refusal)
                if name or ask is None:
                    raise ClientError(cause) from None
                chosen = await ask(Say.ASK_NAME(), cause)


async def _ask_invitation(ask: Ask | None, remark: str) -> str:
    if ask and (answer := await ask(AccountSay.ASK_INVITATION(), remark)):
        return answer
    raise ClientError(AccountSay.NEEDS_INVITATION())
