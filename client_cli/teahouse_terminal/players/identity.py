"""Who this terminal is: which profile it uses, and how that becomes a login."""

import asyncio
from collections.abc import Awaitable, Callable

from teahouse_client import events
from teahouse_client.client import Client
from teahouse_client.errors import ClientError
from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_terminal.i18n import AccountSay, Say, explain
from teahouse_terminal.i18n.entry import EntrySay
from teahouse_terminal.players.guest_name import log_in_as_guest
from teahouse_terminal.players.profiles import DEFAULT, Profile, Profiles, SavedPlayer

Show = Callable[[str], None]
Ask = Callable[[str, str], Awaitable[str]]
"""Asks a question, after a remark such as what was wrong with the last answer."""

BAD_NAMES = (pb.ERROR_CODE_NAME_TAKEN, pb.ERROR_CODE_BAD_NAME, pb.ERROR_CODE_NAME_RESERVED)


class Identity:
    def __init__(self, profiles: Profiles, profile: Profile, show: Show) -> None:
        self.profile = profile
        self.invitation = ""
        """A code or link, in case a new account needs one."""
        self.receipts = profiles.receipts
        self._profiles = profiles
        self._show = show
        self._seated: bool | None = None
        self._visiting = False

    @classmethod
    def for_play(cls, profiles: Profiles, profile_name: str | None, name: str, show: Show) -> "Identity":
        """Takes a player over from another terminal only if that player was asked for."""
        if profile_name is None and not name and (seated := profiles.claim_seated()):
            if seated.name != DEFAULT:
                show(Say.LEFT_A_SEAT(profile=seated.name))
            return cls(profiles, seated, show).without_damage()
        if profile_name is not None:
            chosen: Profile | None = profiles.named(profile_name)
        else:
            chosen = profiles.holding(name, show) if name else None
        if chosen is None:
            chosen = profiles.claim_free(empty=bool(name))
            if chosen.name != DEFAULT and not name:
                show(Say.SECOND_PLAYER(profile=chosen.name))
        elif (
            name
            and not chosen.damaged()
            and (player := chosen.load())
            and player.name.casefold() != name.casefold()
        ):
            raise ClientError(Say.OTHER_NAME(profile=chosen.name, name=player.name))
        elif not chosen.claim():
            show(Say.TAKING_OVER())
        identity = cls(profiles, chosen, show)
        return identity.without_damage() if profile_name is None else identity

    @classmethod
    def for_watching(cls, profiles: Profiles, show: Show) -> "Identity":
        """A player who is free; or else a visitor, so that the name is left to be chosen another day."""
        if seated := profiles.claim_seated():
            seated.release()
            return cls.for_play(profiles, None, "", show)
        identity = cls(profiles, profiles.claim_free(), show).without_damage()
        if identity.profile.load() is not None:
            return identity
        identity.profile.release()
        return cls.for_visit(profiles, show)

    @classmethod
    def for_visit(cls, profiles: Profiles, show: Show) -> "Identity":
        """A guest who is asked no name, and becomes a player only by sitting down or registering."""
        identity = cls(profiles, profiles.claim_visitor(), show)
        identity._visiting = True
        return identity

    @classmethod
    def for_subcommand(cls, profiles: Profiles, profile_name: str | None, show: Show) -> "Identity":
        """For the short commands, whose login must not throw a player out of a game."""
        profile = profiles.named(DEFAULT if profile_name is None else profile_name)
        if not profile.claim():
            raise ClientError(Say.PROFILE_IN_USE(profile=profile.name))
        return cls(profiles, profile, show)

    def without_damage(self) -> "Identity":
        """Moves the profile's file aside if it cannot be read, and says where to."""
        if self.profile.damaged():
            self._show(
                EntrySay.PROFILE_SET_ASIDE(profile=self.profile.name, path=self.profile.move_damaged())
            )
        return self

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
        welcome = await self._log_in_as_saved_player(client, ask) or await self._new_guest(client, name, ask)
        self.remember(client)
        _keep_games(client, self._profiles)
        return welcome

    def remember(self, client: Client) -> None:
        player = SavedPlayer(client.account.name, client.token, client.account.registered)
        if player != self.profile.load():
            self.profile.save(player)
        if player.registered:
            self._end_visit()

    def _end_visit(self) -> None:
        if self._visiting and self.profile.path.exists():
            own = self._profiles.claim_free(empty=True)
            self.profile.path.replace(own.path)
            self.profile.release()
            self.profile, self._visiting = own, False

    def forget(self, account_id: int) -> None:
        """Empties the profile of an account that has been deleted."""
        if player := self.profile.load():
            self._profiles.recent_games(player.name).forget()
        self.profile.forget()
        self.receipts.forget(account_id)

    def remember_seat(self, client: Client) -> None:
        if (seated := bool(client.table and client.table.your_seat)) != self._seated:
            self._seated = seated
            if seated:
                self._end_visit()
            self.profile.mark_seated(seated)

    def set_aside_other_player(self, client: Client) -> None:
        """Sets the profile's player aside, if the client has logged in as another."""
        if (player := self.profile.load()) and player.name != client.account.name:
            self._show(Say.SET_ASIDE(name=player.name, profile=self._profiles.set_aside(self.profile).name))

    async def _log_in_as_saved_player(self, client: Client, ask: Ask | None) -> pb.Welcome | None:
        player = self.profile.load()
        if player is None:
            return None
        try:
            return await client.log_in_with_token(player.token)
        except Refusal as refusal:
            if refusal.code != pb.ERROR_CODE_BAD_TOKEN:
                raise
        if player.registered:
            question = EntrySay.ASK_PASSWORD_EXPIRED(name=player.name)
            if ask and (welcome := await self._log_in_with_password(client, player.name, question)):
                return welcome
            raise ClientError(Say.LOGIN_EXPIRED(name=player.name))
        if self._visiting:
            self.profile.forget()
            return None
        self._profiles.set_aside(self.profile)  # the server may only be running on another database today
        self._show(Say.GUEST_FORGOTTEN(name=player.name))
        return None

    async def _log_in_with_password(self, client: Client, name: str, question: str) -> pb.Welcome | None:
        """None if the player gives up."""
        from prompt_toolkit import PromptSession  # slow to load

        while password := await PromptSession[str](is_password=True).prompt_async(question):
            try:
                return await client.log_in_with_password(name, password)
            except Refusal as refusal:
                if refusal.code != pb.ERROR_CODE_BAD_CREDENTIALS:
                    raise
                self._show(explain(refusal))
        return None

    async def _new_guest(self, client: Client, name: str, ask: Ask | None) -> pb.Welcome:
        invitation = self.invitation
        if client.greeting.access in (pb.ACCESS_INVITED, pb.ACCESS_INVITED_AND_REGISTERED) and not invitation:
            invitation = await _ask_invitation(ask, AccountSay.BY_INVITATION())
        chosen = name or (await ask(Say.ASK_NAME(), "") if ask and not self._visiting else "")
        while True:
            try:
                return await log_in_as_guest(client, chosen, invitation=invitation.rpartition("/invite/")[2])
            except Refusal as refusal:
                if refusal.code == pb.ERROR_CODE_INVITATION_NEEDED:
                    if invitation and ask is None:
                        raise ClientError(AccountSay.BAD_INVITATION()) from None
                    remark = AccountSay.BAD_INVITATION if invitation else AccountSay.BY_INVITATION
                    invitation = await _ask_invitation(ask, remark())
                    continue
                if refusal.code not in BAD_NAMES:
                    raise
                taken = refusal.code == pb.ERROR_CODE_NAME_TAKEN
                cause = explain(refusal)
                if ask is None:
                    raise ClientError(Say.NAME_TAKEN(cause=cause) if taken else cause) from None
            refused = chosen
            chosen = await ask(Say.ASK_NAME(), EntrySay.NAME_IN_USE(name=refused) if taken else cause)
            if taken and chosen == refused:
                question = EntrySay.ASK_PASSWORD_OF(name=chosen)
                if welcome := await self._log_in_with_password(client, chosen, question):
                    return welcome
                chosen = await ask(Say.ASK_NAME(), "")


def _keep_games(client: Client, profiles: Profiles) -> None:
    def keep(event: events.Event) -> None:
        if isinstance(event, events.GameEnded) and not client.watching:
            profiles.recent_games(client.account.name).save(client.account.id, event.result)

    profiles.recent_games(client.account.name).forget_latest()
    client.listen(keep)


async def _ask_invitation(ask: Ask | None, remark: str) -> str:
    if ask and (answer := await ask(AccountSay.ASK_INVITATION(), remark)):
        return answer
    raise ClientError(AccountSay.NEEDS_INVITATION())
