"""Starts JupyterLab on a folder of notebooks."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

from .course import notebooks

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def keep_pictures(model: dict[str, Any], **_: Any) -> None:
    """Before a save, drop each live figure's widget, so that it reopens as its picture.

    A widget dies with its kernel, and JupyterLab would show an error in its place.
    """
    if model.get("type") == "notebook":
        for cell in model["content"]["cells"]:
            for output in cell.get("outputs", []):
                if "image/png" in output.get("data", {}):
                    output["data"].pop(WIDGET_VIEW, None)


def start(folder: Path, options: Sequence[str] = ()) -> None:
    """Run JupyterLab, with its usual token, on loopback. `options` are JupyterLab's own."""
    from jupyterlab.labapp import LabApp

    ours = [
        f"--ServerApp.root_dir={folder.resolve()}",
        f"--FileContentsManager.pre_save_hook={__name__}.keep_pictures",
        *(f"--LabApp.default_url=/lab/tree/{quote(path.name)}" for path in notebooks(folder)[:1]),
    ]
    if not any(option.startswith(("--ip", "--ServerApp.ip")) for option in options):
        ours.append("--ServerApp.ip=127.0.0.1")
    LabApp.launch_instance(argv=[*ours, *options])
