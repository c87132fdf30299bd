"""An exported game, as it is read back. Fields that no reader needs are left out."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, ValidationError, convert

from teahouse_arena.errors import ArenaError
from teahouse_protocol import pb
from teahouse_protocol.draw import Draw
from teahouse_server.table.game_api import Setup

FORMAT = 1

_Seat = Annotated[int, Meta(ge=0, le=255)]
_Count = Annotated[int, Meta(ge=0, lt=1 << 24)]


class Participant(Struct):
    seat: Annotated[int, Meta(ge=1, le=255)]
    name: str
    kind: str
    score: Annotated[int, Meta(gt=-(1 << 31), lt=1 << 31)]
    won: bool
    escaped: bool


class Move(Struct):
    seat: _Seat
    phase: str
    move: str
    dice: Annotated[str, Meta(pattern=r"^([1-6]{6})?\Z")] = ""


class Export(Struct):
    id: str
    game: str | None
    room: str | None
    ending: Literal["played", "escape", "stopped", "void"]
    seed: Annotated[str, Meta(pattern=r"^([0-9a-fA-F]{2})*\Z")]
    scripted: bool
    players: Annotated[list[Participant], Meta(min_length=1)]
    moves: list[Move]
    landlord: _Seat = 0
    hands: dict[_Seat, str] = {}
    kitty: str = ""
    cap: _Count | None = None
    marked_seat: _Seat = 0
    leader: _Seat = 0
    cakes: dict[_Seat, dict[str, _Count]] = {}
    stock: dict[str, _Count] | None = None

    @classmethod
    def read(cls, record: Mapping[str, Any]) -> "Export":
        if not isinstance(record, Mapping) or "format" not in record:
            raise ArenaError("that is not an exported game, which is a JSON object with a `format`")
        if record["format"] != FORMAT:
            raise ArenaError(f"its format is {record['format']!r:.20}, and this version reads only {FORMAT}")
        try:
            export = convert(record, cls, str_keys=True)
        except ValidationError as error:
            raise ArenaError(f"the export is damaged: {error}") from None
        seats = {0, *export.seats}
        named = {export.landlord, export.marked_seat, export.leader, *(move.seat for move in export.moves)}
        if len(seats) <= len(export.players) or not named <= seats:
            raise ArenaError("the export is damaged: each seat that it names must have one player")
        return export

    @property
    def seats(self) -> tuple[int, ...]:
        """In the order that their players sat down."""
        return tuple(each.seat for each in self.players)

    @property
    def ending_number(self) -> pb.Ending.ValueType:
        return pb.Ending.Value(f"ENDING_{self.ending.upper()}")

    @property
    def has_roles(self) -> bool:
        """Whether the players were to settle who is landlord."""
        return not self.landlord or any(move.phase != "play" for move in self.moves)

    def game_with_moves(self) -> str:
        if self.game is None:
            raise ArenaError(f"the server kept no moves of game {self.id:.40}")
        return self.game

    def draw(self) -> Draw:
        """For what the export does not hold. It is not the game's own draw."""
        return Draw(bytes.fromhex(self.seed), {})

    def setup(self) -> Setup:
        return Setup(tuple(sorted(self.seats)), self.draw(), landlord=self.landlord)
