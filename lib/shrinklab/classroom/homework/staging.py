"""Write a folder of results aside, and move it into place only when it is whole."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def staged(out: Path) -> Iterator[Path]:
    """Yield an empty folder whose files go to `out` at the end. Other files there stay."""
    if out.exists() and not out.is_dir():
        raise ValueError(f"{out} is a file. Name a folder for the results.")
    beside = out if out.exists() else out.parent
    beside.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".unfinished-", dir=beside) as scratch:
        stage = Path(scratch, "results")
        stage.mkdir()
        yield stage
        try:
            _move(stage, out)
        except KeyboardInterrupt:
            _move(stage, out)  # never leave old and new results mixed
            raise


def _move(source: Path, target: Path) -> None:
    if source.is_dir() and target.is_dir():
        # Tables first, as one that is open in Excel cannot be replaced; hidden state last.
        order = sorted(source.iterdir(), key=lambda p: (p.name[0] == ".", p.suffix != ".csv"))
        for path in order:
            _move(path, target / path.name)
    elif source.exists():
        source.replace(target)
