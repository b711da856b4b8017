"""An answer laid out for people, and its CSV and charts."""

from scarbook.odds.report.shape import (
    Answer,
    Cell,
    Chart,
    Method,
    Report,
    ReportTable,
    Series,
    as_csv,
    chance_cell,
    number_cell,
    percent,
)

__all__ = [
    "Answer",
    "Cell",
    "Chart",
    "Method",
    "Report",
    "ReportTable",
    "Series",
    "as_csv",
    "chance_cell",
    "number_cell",
    "percent",
]
