"""Where each form of the report goes: to the files that `--report` and `--csv` name, or to a stream."""

import argparse
import csv
import io
import json
import sys
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from teahouse_load.arguments import STANDARD_OUTPUT
from teahouse_load.figures.series import COLUMNS
from teahouse_load.plan import CannotRun
from teahouse_load.reports.html_report import html_report
from teahouse_load.reports.report import Figures
from teahouse_load.reports.text_report import text_report

Form = Callable[[Figures], str]


def csv_report(figures: Figures) -> str:
    writer = csv.DictWriter(text := io.StringIO(), COLUMNS)
    writer.writeheader()
    writer.writerows(figures["series"])
    return text.getvalue()


class ReportFiles:
    def __init__(self, args: argparse.Namespace) -> None:
        self._args = args
        self._asked: list[tuple[str | None, Form]] = [(args.report, html_report), (args.csv, csv_report)]
        self._claimed: dict[Path, Form] = {}

    def claim(self) -> None:
        """Claims every file or none. What one holds stays until the report replaces it."""
        args = self._args
        wanted = [(Path(name), form) for name, form in self._asked if name and name != STANDARD_OUTPUT]
        taken = [each for each in (args.script, args.ca) if each and each.exists()]
        with ExitStack() as undo:
            for path, _ in wanted:
                try:
                    existed = path.exists()
                    if existed and any(map(path.samefile, taken)):
                        raise CannotRun(f"cannot write {path}: another flag names the same file")
                    if path.is_file() and not args.force:
                        raise CannotRun(f"{path} exists; choose another name, or replace it with --force")
                    path.open("ab").close()
                except OSError as error:
                    raise CannotRun(_cannot_write(path, error)) from None
                if not existed:
                    undo.callback(path.resolve().unlink)
                taken.append(path)
            undo.pop_all()
        self._claimed = dict(wanted)

    def write(self, figures: Figures) -> list[str]:
        """Returns what went wrong."""
        problems = []
        for path, form in self._claimed.items():
            try:
                path.write_bytes(_encoded(form(figures)))
            except OSError as error:
                problems.append(_cannot_write(path, error))
        return problems

    def show(self, figures: Figures, *, summary: bool) -> None:
        """The summary makes way for a page or a series on standard output."""
        piped = next((form for name, form in self._asked if name == STANDARD_OUTPUT), None)
        if piped:
            sys.stdout.buffer.write(_encoded(piped(figures)))
            sys.stdout.buffer.flush()
        if self._args.json:
            print(json.dumps(figures), flush=True)
        elif summary:
            print(text_report(figures), file=sys.stderr if piped else sys.stdout, flush=True)


def _encoded(text: str) -> bytes:
    return text.encode("utf-8", errors="replace")


def _cannot_write(path: Path, error: OSError) -> str:
    return f"cannot write {path}: {error.strerror}"
