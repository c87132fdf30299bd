"""The line that is typed on: its history, its completion, and the hints that Tab puts there."""

from collections.abc import Iterator

from prompt_toolkit.buffer import Buffer
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.filters import Condition
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.layout import BufferControl
from prompt_toolkit.layout.processors import AfterInput, BeforeInput, ConditionalProcessor, PasswordProcessor

from teahouse_client.terminal.parsing import sendable
from teahouse_client.terminal.ui.completion import TabCompletion
from teahouse_client.terminal.ui.screen import MAX_LINE_CHARS


class InputLine(Completer):
    """Nothing that comes from the server changes what the player has typed. A hint is not typed."""

    def __init__(self, keys: KeyBindings) -> None:
        self.completion: TabCompletion | None = None
        self.question = ""
        self.secret = False
        self.buffer = Buffer(multiline=False, completer=self)
        self._hint = self._remark = ""
        self._hinted_turn: tuple[int, int] | None = None
        self.control = BufferControl(
            self.buffer,
            input_processors=[
                ConditionalProcessor(PasswordProcessor(), Condition(lambda: self.secret)),
                BeforeInput(lambda: self.question or "> ", style="bold"),
                AfterInput(lambda: f"   ({self._remark})" if self.holds_hint else "", style="italic"),
            ],
        )
        unasked = Condition(lambda: not self.question)
        keys.add("tab", filter=unasked)(lambda event: self._tab(event, 1))
        keys.add("s-tab", filter=unasked)(lambda event: self._tab(event, -1))
        keys.add("<any>", filter=Condition(lambda: self.holds_hint))(self._type_over)

    @property
    def holds_hint(self) -> bool:
        return bool(self._hint) and self.buffer.text == self._hint

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        line = document.text_before_cursor
        begun = line.replace("\u3000", " ").rpartition(" ")[2]
        for word in self.completion.completions(line) if self.completion and not self.question else ():
            yield Completion(word, -len(begun))

    def take(self) -> str:
        """Empties the line. The answer to a question, such as a password, stays out of the history."""
        line = sendable(self.buffer.text[:MAX_LINE_CHARS])
        self.buffer.reset(append_to_history=not self.question)
        self._hint = ""
        return line

    def clear(self) -> None:
        self.buffer.reset()
        self._hint = ""

    def drop_stale_hint(self) -> None:
        if self.holds_hint and self.completion and self.completion.turn != self._hinted_turn:
            self.clear()

    async def offer_hint(self, step: int = 1) -> None:
        hint = await self.completion.hint(step) if self.completion else None
        if hint and self.completion and not self.question and (self.holds_hint or not self.buffer.text):
            (self._hint, self._remark), self._hinted_turn = hint, self.completion.turn
            self.buffer.document = Document(self._hint)

    def _tab(self, event: KeyPressEvent, step: int) -> None:
        buffer = self.buffer
        if buffer.complete_state:
            (buffer.complete_next if step > 0 else buffer.complete_previous)()
        elif self.completion and self.completion.turn and (self.holds_hint or not buffer.text):
            event.app.create_background_task(self.offer_hint(step))
        else:
            buffer.start_completion(select_first=True)

    def _type_over(self, event: KeyPressEvent) -> None:
        if event.data.isprintable():
            self.clear()
            self.buffer.insert_text(event.data)
