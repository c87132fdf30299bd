"""What a session follows: the party, and a tournament. A server forgets both with the connection."""

from teahouse_client import events
from teahouse_protocol import pb


class Following:
    def __init__(self) -> None:
        self.tournament: pb.Tournament | None = None
        self._wishes: dict[str, pb.ClientMessage] = {}
        """By kind of request."""
        self._lapsed: set[str] = set()
        self._renewals: dict[int, str] = {}
        """By id, while they are unanswered."""

    def lapse(self) -> None:
        self._lapsed, self._renewals = set(self._wishes), {}

    def take_lapsed(self) -> list[pb.ClientMessage]:
        """The caller sends each, and gives it to `renewing`."""
        lapsed, self._lapsed = self._lapsed, set()
        return [wish for kind, wish in self._wishes.items() if kind in lapsed]

    def renewing(self, request: pb.ClientMessage) -> None:
        self._renewals[request.id] = request.WhichOneof("request") or ""

    def on_renewal(self, reply: pb.Reply, *, try_again: bool) -> list[events.Event]:
        """For any reply to a request that the session made by itself."""
        if (kind := self._renewals.pop(reply.id, None)) is None:
            return []
        if try_again:
            self._lapsed.add(kind)
            return [events.CatchUpDelayed()]
        if reply.HasField("tournament"):
            return self.on_tournament(reply.tournament)
        return [events.PartyChanged(reply.party)] if kind == "follow_party" else []

    def on_answer(self, request: pb.ClientMessage, reply: pb.Reply) -> list[events.Event]:
        if request.HasField("follow_party"):
            self._wish("follow_party", request, wanted=bool(reply.party.tables))
        elif request.HasField("follow_tournament"):
            self.tournament = None
            self._wish("follow_tournament", request, wanted=reply.HasField("tournament"))
            return self.on_tournament(reply.tournament) if reply.HasField("tournament") else []
        return []

    def _wish(self, kind: str, request: pb.ClientMessage, *, wanted: bool) -> None:
        self._wishes.pop(kind, None)
        if wanted:
            self._wishes[kind] = pb.ClientMessage(**{kind: getattr(request, kind)})

    def on_tournament(self, tournament: pb.Tournament) -> list[events.Event]:
        self.tournament = tournament
        return [events.TournamentChanged(tournament)]

    def on_progress(self, progress: pb.Tournament.Progress) -> list[events.Event]:
        if self.tournament is None or self.tournament.code != progress.code:
            return []
        self.tournament.progress.CopyFrom(progress)
        return [events.TournamentChanged(self.tournament)]
