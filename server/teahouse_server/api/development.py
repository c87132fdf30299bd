"""Requests that only a development server takes: scripted games, and faults for testing a client."""

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal, because, one_of
from teahouse_server.api.request import Request
from teahouse_server.api.tables import change_table
from teahouse_server.lobby.close_reasons import REASONS, too_big
from teahouse_server.lobby.presence import OnlineUser
from teahouse_server.table import inputs


def script(request: Request, body: pb.GameScript) -> None:
    _check_development(request, "takes scripts")
    runner, _ = request.context.seating.seat_of(request.user)
    runner.submit(inputs.Script(body.SerializeToString()), request.user, request.done())


def provoke(request: Request, body: pb.Provoke) -> None:
    _check_development(request, "provokes faults")
    match body.WhichOneof("fault"):
        case "missed_update" if body.missed_update:
            user = _logged_in(request)
            runner, _ = request.context.seating.table_of(user)
            runner.withhold_next_update(user)
            request.answer(request.done())
        case "redirect" if body.redirect:
            request.client.to_redirect = True
            request.answer_at_once(request.done())
        case "recovery_pause_ms":
            runner, seat = request.context.seating.seat_of(_logged_in(request))
            change_table(request, runner, inputs.AwaitSeat(seat, body.recovery_pause_ms))
        case "close_code":
            reason = _reason(request, body.close_code)
            request.answer_at_once(request.done())
            request.client.socket.close(body.close_code, reason, provoked=True)
        case _:
            raise because(pb.CAUSE_FIELD_MISSING, field="fault")


def _check_development(request: Request, does: str) -> None:
    if not request.context.mode.development:
        raise Refusal(pb.ERROR_CODE_NOT_DEVELOPMENT, f"Only a server started with --dev {does}.")


def _logged_in(request: Request) -> OnlineUser:
    if request.client.user is None:
        raise Refusal(pb.ERROR_CODE_NOT_LOGGED_IN, "Log in first: this fault happens at a table.")
    return request.client.user


def _reason(request: Request, code: pb.CloseCode.ValueType) -> str:
    reasons = REASONS | {
        pb.CLOSE_CODE_TOO_BIG: too_big(request.context.limits.message_bytes),
        pb.CLOSE_CODE_REDIRECT: request.context.node.url,
    }
    one_of("close_code", code, sorted(reasons))
    return reasons[code]
