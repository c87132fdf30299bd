"""What the summary and the page both say first, and in the same words."""

from typing import NamedTuple

from teahouse_load.plan import tables_text
from teahouse_load.reports.report import Failed, Figures


class Headline(NamedTuple):
    measurements: Figures
    scope: str
    """Which part of the run they are of, if it had several."""


def verdict(figures: Figures) -> str:
    if figures["ok"]:
        return "passed"
    return "stopped early" if figures["failed"] == Failed.INTERRUPTED else "failed"


def stage_verdict(stage: Figures) -> str:
    if stage["misses"] or stage["errors"]:
        return "missed"
    return "cut short" if stage["cut_short"] else "held"


def headline(figures: Figures) -> Headline:
    """A search overloads the server on purpose, so the figures of all its stages together say nothing."""
    stages, search = figures["stages"], figures["search"]
    if not (search and stages):
        return Headline(figures, f"all {len(stages)} stages together" if len(stages) > 1 else "")
    if search["stage"]:
        stage, which = stages[search["stage"] - 1], "the highest load that held"
    else:
        stage, which = min(stages, key=lambda each: each["tables"]), "the lowest load that was tried"
    return Headline(stage, f"{tables_text(stage['tables'])}, {which}")
