"""What an experiment hands over: plain data, which pages, the terminal and files are made from."""

from mathnotes.report.model import Figure, Report
from mathnotes.report.table import Math, Table

__all__ = ["Report", "Table", "Math", "Figure"]  # noqa: RUF022 - the order of the manual
