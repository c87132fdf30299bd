"""Every message, enum and enum value of protocol v1 under one name: `pb.Sit`, `pb.ERROR_CODE_TOO_LOW`."""

# ruff: noqa: F403
from teahouse_protocol.v1.account_pb2 import *
from teahouse_protocol.v1.admin_pb2 import *
from teahouse_protocol.v1.bobing_pb2 import *
from teahouse_protocol.v1.classic_pb2 import *
from teahouse_protocol.v1.doudizhu_pb2 import *
from teahouse_protocol.v1.envelope_pb2 import *
from teahouse_protocol.v1.error_pb2 import *
from teahouse_protocol.v1.game_pb2 import *
from teahouse_protocol.v1.moderation_pb2 import *
from teahouse_protocol.v1.party_pb2 import *
from teahouse_protocol.v1.records_pb2 import *
from teahouse_protocol.v1.room_pb2 import *
from teahouse_protocol.v1.study_pb2 import *
from teahouse_protocol.v1.table_pb2 import *
from teahouse_protocol.v1.tournament_pb2 import *
