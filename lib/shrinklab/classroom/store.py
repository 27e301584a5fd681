"""Runs a notebook from top to bottom, and stores it with its outputs."""

import os
from pathlib import Path
from typing import Any

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from traitlets.config import Config

from .files import write_whole
from .lab import keep_pictures

CELL_SECONDS = 120
FALSE_STEP = ("does not follow", "cannot be read")  # how `derive` reports a link that fails


def run(path: Path, **environment: str) -> Any:
    """Return the notebook at `path` with fresh outputs. The file is not changed."""
    notebook = nbformat.read(path, as_version=4)
    client = NotebookClient(
        notebook,
        kernel_name="python3",
        timeout=CELL_SECONDS,
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
        shutdown_kernel="immediate",
        config=Config({"KernelManager": {"transport_encryption": "auto"}}),
    )
    try:
        client.execute(cwd=str(path.parent), env={**os.environ, **environment})
    except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
        raise ValueError(f"{path.name} does not run. {error}") from error
    return notebook


def faults(notebook: Any) -> list[str]:
    """Return what must not be stored as if it were right: warnings, and false derivations."""
    found = []
    for number, cell in enumerate(notebook.cells, 1):
        for output in cell.get("outputs", []):
            text = output.get("data", {}).get("text/plain", "")
            if output.get("name") == "stderr":
                found.append(f"cell {number}: {output.text}")
            elif "derive(" in cell.source and any(words in text for words in FALSE_STEP):
                found.append(f"cell {number}: {text}")
    return found


def refresh(path: Path) -> None:
    """Run the notebook at `path` and store its outputs, unless they show a fault."""
    notebook = run(path)
    if found := faults(notebook):
        raise ValueError("\n".join([f"{path.name} was left as it was, because of", *found]))
    keep_pictures({"type": "notebook", "content": notebook})
    notebook.metadata.language_info = {"name": "python"}
    write_whole(path, f"{nbformat.writes(notebook)}\n".encode())
