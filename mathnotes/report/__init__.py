"""What an experiment hands over: plain data, which pages, the terminal and files are made from."""

from mathnotes.exhibits.table import Math, Table
from mathnotes.report.model import Figure, Report

__all__ = ["Report", "Table", "Math", "Figure"]  # noqa: RUF022 - the order of the manual
