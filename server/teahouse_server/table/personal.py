"""Marks for the fields of stored structs that hold personal data. Erasure goes by these alone."""

from typing import Annotated

Name = Annotated[str, "name"]
"""Of the account that the struct's `account_id` gives. In a journal, call the field `name`."""
Remark = Annotated[str, "remark"]
"""Somebody's words about that account."""
StoredResult = Annotated[bytes, "result"]
"""A serialised GameResult."""
