"""Tables as the terminal shows them, and a client that stands in for a real one."""

from types import SimpleNamespace
from unittest.mock import AsyncMock, Mock

import pytest

from teahouse_protocol import pb
from teahouse_protocol.cards import read_ranks
from teahouse_terminal.ui.table_panel import panel

ROOM = pb.Room(id="doudizhu-3", game="doudizhu", seats=3)


@pytest.fixture
def client(monkeypatch):
    for module in ("commands.lobby", "places.room_lookup"):
        monkeypatch.setattr(f"teahouse_terminal.{module}.find_party", AsyncMock(return_value=None))
    client = AsyncMock(table=None, listen=Mock())
    client.rooms.return_value = [pb.RoomList.Entry(room=ROOM)]
    for call in (client.sit, client.join_private, client.open_private):
        call.return_value = pb.TableSnapshot(room=ROOM)
    return client


Ddz = pb.Doudizhu


def cards(text):
    return [rank * 4 for rank in read_ranks(text)]


def crowded_table(name):
    widest = cards("333444555666777888999TTTJJJQQQKKKAAA22SSXX")
    deal = Ddz.View(
        phase=Ddz.PHASE_PLAY,
        hands=[Ddz.Hand(seat=seat, count=42, cards=widest) for seat in (1, 2)],
        kitty=cards("3456789T"),
        landlord=2,
        open=True,
        to_beat=Ddz.Action(seat=2, played=Ddz.Play(cards=cards("33999"), kind=Ddz.KIND_TRIPLE_PAIR)),
    )
    return pb.TableSnapshot(
        room=pb.Room(game="doudizhu", seats=4),
        your_seat=1,
        seats=[pb.Seat(number=n, name=name, trustee=n > 1, timeouts=2) for n in range(1, 5)],
        game=pb.GameInfo(id="1-1"),
        view=pb.GameView(doudizhu=deal),
        decision=pb.Decision(seats=[1]),
    )


def panel_of(table):
    return panel(SimpleNamespace(table=table, online=True, status=pb.ServerStatus(), time_left=lambda: 11.2))
