"""The line that is typed on: its history, its completion, and the hints that Tab puts there."""

from collections.abc import Iterator

from prompt_toolkit.application import get_app
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.filters import Condition
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.keys import Keys
from prompt_toolkit.layout import BufferControl
from prompt_toolkit.layout.processors import AfterInput, BeforeInput, ConditionalProcessor, PasswordProcessor
from prompt_toolkit.layout.screen import Char
from prompt_toolkit.utils import get_cwidth

from teahouse_terminal.i18n.language import showable
from teahouse_terminal.typed.parsing import sendable
from teahouse_terminal.ui.completion import TabCompletion
from teahouse_terminal.ui.screen import MAX_LINE_CHARS

_ANSWER_COLUMNS = 4  # that a question must leave free, to stand on the line itself


def paste(event: KeyPressEvent) -> None:
    """As one line, since whatever came before a line break would be out of sight."""
    event.current_buffer.insert_text(" ".join(filter(None, event.data.splitlines())))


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
                BeforeInput(self._prompt, style="bold"),
                AfterInput(self._after, style="italic"),
            ],
        )
        unasked = Condition(lambda: not self.question)
        keys.add("tab", filter=unasked)(lambda event: self._tab(event, 1))
        keys.add("s-tab", filter=unasked)(lambda event: self._tab(event, -1))
        keys.add("<any>", filter=Condition(lambda: self.holds_hint))(self._type_over)
        keys.add(Keys.BracketedPaste)(self._paste)

    @property
    def holds_hint(self) -> bool:
        return bool(self._hint) and self.buffer.text == self._hint

    @property
    def question_above(self) -> bool:
        """The question is too long for the line, so the screen must wrap it over the line."""
        return get_cwidth(self.question) + _ANSWER_COLUMNS > get_app().output.get_size().columns

    def rows(self, columns: int) -> int:
        """How many it takes to show it all, with the cursor after it."""
        typed = "*" * len(self.buffer.text) if self.secret else self.buffer.text
        rows, used = 1, 0
        for character in f"{self._prompt()}{typed}{self._after()} ":
            width = get_cwidth(Char.display_mappings.get(character, character))
            rows, used = (rows + 1, width) if used + width > columns else (rows, used + width)
        return rows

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

    def _prompt(self) -> str:
        return showable(self.question) if self.question and not self.question_above else "> "

    def _after(self) -> str:
        return f"   ({self._remark})" if self.holds_hint else ""

    def _paste(self, event: KeyPressEvent) -> None:
        if self.holds_hint:
            self.clear()
        paste(event)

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
