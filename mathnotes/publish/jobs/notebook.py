"""The job of a lab: mkdocs-jupyter's converter runs its cells in a kernel, and their outputs are kept.

Its MkDocs plugin is not used: that caches on the notebook's bytes alone, so it would publish old
numbers after the package changed, and its HTML bypasses the site's Markdown, math and link checks.
"""

import contextlib
import os
import queue
import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mathnotes.exhibits.outputs import Output
from mathnotes.problem import Problem
from mathnotes.publish.jobs import journal, outputs
from mathnotes.publish.jobs.job import HOW_TO_INSTALL, current
from mathnotes.publish.jobs.patches import files
from mathnotes.publish.jobs.terminal import as_displayed
from mathnotes.publish.read.grammars import skip_address_grammars

if TYPE_CHECKING:
    from nbformat import NotebookNode

# The kernel is another process, so hidden first and last cells set it up and show that it got to the end.
FIRST = '__import__("importlib").import_module("mathnotes.publish.jobs.patches.kernel").start({!r})'
LAST = '__import__("builtins").print("finished")'

TRACEBACK_FRAME = re.compile(
    r"""
    Cell\ In\[(?P<cell>\d+)\] (?:,\ line\ |:) (?P<line>\d+) .* \n
    (?P<code>.*)
    """,
    re.VERBOSE,
)

_started: list["NotebookNode"] = []  # the cells, as the converter reaches them


def run(
    cells: list[tuple[str, list[str]]], folder: str, *, places: list[tuple[int, str]]
) -> list[list[Output]]:
    """The outputs of each cell, given as its code and tags. `places` has each one's first line and its name."""
    if not cells:
        return []
    skip_address_grammars()
    from nbclient.exceptions import CellExecutionError, DeadKernelError

    # The hidden first cell has no place of its own, and the hidden last one takes that of the cell before it.
    all_places = [(1, ""), *places, places[-1]]

    def problem(cell_number: int, line: int, message: str) -> Problem:
        first_line, cell_name = all_places[max(cell_number, 0)]
        return Problem(current().job.file, first_line + line - 1, cell_name + message)

    home = files.make_workspace(os.path.abspath(folder))
    all_cells = [(FIRST.format(home), []), *cells, (LAST, [])]
    try:
        with contextlib.suppress(CellExecutionError):  # found among the outputs below
            _convert(all_cells)
    except (DeadKernelError, KeyboardInterrupt) as error:
        raise problem(len(_started) - 1, 1, str(error)) from None
    for number, cell in enumerate(_started):
        # An error while a figure is being displayed is an output, yet it does not fail its cell.
        failures = [output for output in cell.outputs if output.output_type == "error"]
        if failures and "raises-exception" not in cell.metadata.tags:
            line, message = _explain(failures[0], cell.execution_count)
            raise problem(number, line, message)
    if len(_started) < len(all_cells) or not _started[-1].outputs:
        raise problem(len(_started) - 1, 1, "the notebook stopped early; remove any exit()")
    return [outputs.shown(cell.outputs) for cell in _started[1:-1]]


def configure(config: Any) -> None:  # noqa: ANN401 - It makes up a section for any name that is asked of it.
    """Called from the nbconvert configuration file, which is how the converter takes settings."""
    from jupyter_client.asynchronous.client import AsyncKernelClient
    from jupyter_client.kernelspec import KernelSpecManager
    from jupyter_client.manager import AsyncKernelManager

    class PromptClient(AsyncKernelClient):
        async def wait_for_ready(self, timeout: float | None = None) -> None:
            """As Jupyter's own, without its last fifth of a second of listening for stray messages."""
            while not await self.iopub_channel.msg_ready():
                if not await self.is_alive():
                    raise RuntimeError("the kernel died as it started")
                self.kernel_info()
                with contextlib.suppress(queue.Empty):
                    await self.shell_channel.get_msg(timeout=1)

    class ThisInterpreter(AsyncKernelManager):
        """With no kernel folders, "python3" is this interpreter, whatever kernels the user has installed."""

        def __init__(self, **options: object) -> None:
            super().__init__(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]), **options)
            self.client_factory = PromptClient

        async def shutdown_kernel(self, *_: object, **__: object) -> None:  # type: ignore[override]
            """Nothing is waited for: the job ends its kernel as it ends itself."""

    def begin(cell: "NotebookNode", cell_index: int) -> None:
        _started.append(cell)
        count = len(current().job.arguments[0])
        if 0 < cell_index <= count:
            journal.write("progress", f"cell {cell_index} of {count}")

    config.NotebookClient.update(
        kernel_manager_class=ThisInterpreter,
        on_cell_start=begin,
        extra_arguments=["--HistoryManager.enabled=False"],
    )
    if os.name == "posix":
        config.KernelManager.update(transport="ipc", ip=os.path.join(current().scratch, "kernel"))


def _convert(cells: list[tuple[str, list[str]]]) -> None:
    scratch = current().scratch
    for variable in "IPYTHONDIR", "JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR":
        os.environ[variable] = scratch
    os.environ["NBCONVERT_DISABLE_CONFIG_EXPORTERS"] = "1"  # or it imports every exporter that it has
    os.environ.pop("MPLBACKEND", None)
    import nbformat
    from mkdocs_jupyter.convert import nb2md

    Path(scratch, "jupyter_nbconvert_config.py").write_text(f"import {__name__}\n{__name__}.configure(c)\n")
    code_cells = [nbformat.v4.new_code_cell(code, metadata={"tags": tags}) for code, tags in cells]
    path = os.path.join(scratch, "lab.ipynb")
    nbformat.write(nbformat.v4.new_notebook(cells=code_cells), path)
    nb2md(path, execute=True, kernel_name="python3")


def _explain(error: "NotebookNode", execution_count: int) -> tuple[int, str]:
    """The line within the cell, and the message."""
    trace = as_displayed("\n".join(error.traceback))
    line = 1
    code = ""
    for frame in TRACEBACK_FRAME.finditer(trace):
        if int(frame["cell"]) == execution_count:  # The deepest frame in this cell is the one that stays.
            line = int(frame["line"])
            code = frame["code"]
    if error.ename in ("Mistake", "Unfit", "Refusal"):
        return line, error.evalue
    message = f"{error.ename}: {error.evalue[:1000]}"
    if error.ename == "ModuleNotFoundError":
        message += HOW_TO_INSTALL
    return line, f"{message}\n{code}".rstrip()
