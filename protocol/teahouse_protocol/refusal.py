"""The exception that stands for an Error message, at either end of the wire."""

from teahouse_protocol.v1.error_pb2 import Error, ErrorCode


class Refusal(Exception):
    """A request was refused, and nothing changed."""

    def __init__(self, code: ErrorCode.ValueType, message: str) -> None:
        super().__init__(message)
        self.code = code
        self.message = message

    def to_error(self) -> Error:
        return Error(code=self.code, message=self.message)
