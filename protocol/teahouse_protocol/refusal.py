"""The exception that stands for an Error message, at either end of the wire."""

from teahouse_protocol.v1.error_pb2 import Error, ErrorCode


class Refusal(Exception):
    """A request was refused. error.proto says what each code means, and which have which figures."""

    def __init__(
        self,
        code: ErrorCode.ValueType,
        message: str,
        *,
        needed: int = 0,
        limit: int = 0,
        wait_seconds: int = 0,
        character: str = "",
        field: str = "",
        reason: str = "",
        relief: int = 0,
    ) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.needed = needed
        self.limit = limit
        self.wait_seconds = wait_seconds
        self.character = character
        self.field = field
        self.reason = reason
        self.relief = relief

    @staticmethod
    def from_error(error: Error) -> "Refusal":
        return Refusal(
            error.code,
            error.message,
            needed=error.needed,
            limit=error.limit,
            wait_seconds=error.wait_seconds,
            character=error.character,
            field=error.field,
            reason=error.reason,
            relief=error.relief,
        )

    def to_error(self) -> Error:
        return Error(
            code=self.code,
            message=self.message,
            needed=self.needed,
            limit=self.limit,
            wait_seconds=self.wait_seconds,
            character=self.character,
            field=self.field,
            reason=self.reason,
            relief=self.relief,
        )
