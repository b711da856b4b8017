"""Showing how a file of injury tables was read."""

from scarbook.cli.output import hanging, print_notes, printable
from scarbook.formats.injury_tables import TableShown, TablesShown


def print_tables(shown: TablesShown) -> None:
    lines = [shown.summary]
    for table in shown.tables:
        lines += ["", *_table_lines(table)]
    if shown.new_conditions:
        lines += ["", "New conditions, which cost nothing until you give them rules:"]
        lines += [f"  {name}: {lasts}" for name, lasts in shown.new_conditions.items()]
    print(printable("\n".join([*lines, ""])))
    print_notes(shown.notes)


def _table_lines(table: TableShown) -> list[str]:
    width = max((len(row.severity) for row in table.rows), default=0)
    lines = [f"{table.title}:"]
    for row in table.rows:
        first, *rest = [hanging(text, width + 4) for text in (row.words, row.effects) if text] or ["the usual words"]
        lines += [f"  {row.severity:>{width}}  {first}", *(f"{'':{width + 4}}{text}" for text in rest)]
    return [*lines, *(f"  {note}" for note in table.notes)]
