"""Showing an odds report in the terminal, and the progress of the work behind it."""

import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from rich import box
from rich.bar import Bar
from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.table import Table as RichTable
from rich.text import Text

from scarbook.cli.output import console, printable
from scarbook.odds import Cell, Progress, Report, Table
from scarbook.odds.progress import unwatched
from scarbook.odds.report.shape import Story

_QUIET_SECONDS = 0.5


def print_report(report: Report) -> None:
    out = console()
    out.print(Text(printable(report.title), "bold"))
    out.print(Text(printable(f"{report.basis}."), "dim"))
    out.print()
    for note in report.notes:
        out.print(printable(note))
    for table in report.tables:
        out.print()
        if table.title != table.columns[0]:
            out.print(Text(printable(table.title), "bold"))
        out.print(_drawn(table, _bar_width(table, out.width)))
    for story in report.stories:
        _print_story(out, story)
    out.print()
    out.print(Text("Assumptions", "bold"))
    bullets = RichTable.grid(padding=(0, 1))
    for line in report.assumptions:
        bullets.add_row("-", printable(line), style="dim")
    out.print(bullets)


def _print_story(out: Console, story: Story) -> None:
    for chapter in story.chapters:
        out.print()
        out.print(Text(f"{story.title}: {chapter.title.lower()}", "bold"))
        for passage in chapter.passages:
            out.print(Text(printable(passage.text)))
            for text, style in ((passage.aloud, "italic"), ("; ".join(map(str, passage.working)), "dim")):
                if text:
                    out.print(Padding.indent(Text(printable(text), style), 4))


def _bar_width(table: Table, width: int) -> int:
    """Bars take what the figures leave, and are dropped from a terminal too narrow for both."""
    words = [[len(word) for word in title.split()] for title in table.columns]
    texts = [[len(cell.text) for cell in cells] for cells in zip(*table.rows, strict=True)]
    spare = width - sum(max(*one, *other) + 2 for one, other in zip(words, texts, strict=False))
    return 20 if spare >= 30 else 10 if spare >= 10 else 0


def _drawn(table: Table, bar_width: int) -> RichTable:
    drawn = RichTable(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, collapse_padding=True)
    columns: list[list[RenderableType]] = []
    for title, cells in zip(table.columns, zip(*table.rows, strict=True), strict=False):
        numeric = bool(columns) and any(cell.value is not None or cell.text[:1].isdigit() for cell in cells)
        # A heading may wrap, but a figure or a name never does.
        widest = max(len(word) for word in (*title.split(), *(cell.text for cell in cells if numeric), "!"))
        marked = any(cell.flagged for cell in cells)
        drawn.add_column(printable(title), justify="right" if numeric else "left", min_width=widest, overflow="fold")
        columns.append([_figure(cell, marked) for cell in cells])
        if bar_width and any(cell.bar is not None for cell in cells):
            drawn.add_column(width=bar_width)
            columns.append([Bar(1, 0, cell.bar or 0, color="cyan") for cell in cells])
    for row in zip(*columns, strict=True):
        drawn.add_row(*row)
    return drawn


def _figure(cell: Cell, marked: bool) -> Text:
    return Text(f"! {cell.text}", "bold red") if cell.flagged else Text("  " * marked + printable(cell.text))


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar on standard error, if that is a terminal, once the work has gone on long enough to need one."""
    if not sys.stderr.isatty():
        yield unwatched
        return
    from rich.progress import Progress as Bars

    started = time.monotonic()
    bars = Bars(console=Console(stderr=True), transient=True, redirect_stdout=False)
    task = bars.add_task("Working (Ctrl-C stops)", total=1)
    with ExitStack() as shown:

        def update(done: float) -> None:
            if time.monotonic() - started > _QUIET_SECONDS:
                if not bars.live.is_started:
                    shown.enter_context(bars)
                bars.update(task, completed=max(done, bars.tasks[0].completed))

        yield update
