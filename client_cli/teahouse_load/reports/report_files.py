"""The files that `--report` and `--csv` name."""

import argparse
import csv
import io
from collections.abc import Callable
from pathlib import Path

from teahouse_load.figures.series import COLUMNS
from teahouse_load.plan import CannotRun
from teahouse_load.reports.html_report import html_report
from teahouse_load.reports.report import Figures


def csv_report(figures: Figures) -> str:
    writer = csv.DictWriter(text := io.StringIO(), COLUMNS)
    writer.writeheader()
    writer.writerows(figures["series"])
    return text.getvalue()


class ReportFiles:
    def __init__(self) -> None:
        self._forms: dict[Path, Callable[[Figures], str]] = {}

    def claim(self, args: argparse.Namespace) -> None:
        """Finds out whether each can be written. What it holds stays until the report replaces it."""
        problems = []
        for path, form in ((args.report, html_report), (args.csv, csv_report)):
            if path is None:
                continue
            try:
                path.open("ab").close()
            except OSError as error:
                problems.append(_cannot_write(path, error))
                continue
            others = [each for each in (args.script, args.ca, *self._forms) if each and each.exists()]
            if any(map(path.samefile, others)):
                problems.append(f"cannot write {path}: another flag names the same file")
                self._forms = {each: kept for each, kept in self._forms.items() if not path.samefile(each)}
            else:
                self._forms[path] = form
        if problems:
            raise CannotRun("; ".join(problems))

    def write(self, figures: Figures) -> list[str]:
        """Returns what went wrong."""
        problems = []
        for path, form in self._forms.items():
            try:
                path.write_text(form(figures), encoding="utf-8", errors="replace", newline="")
            except OSError as error:
                problems.append(_cannot_write(path, error))
        return problems


def _cannot_write(path: Path, error: OSError) -> str:
    return f"cannot write {path}: {error.strerror}"
