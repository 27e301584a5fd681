"""`python -m tests.benchmarks [TOPIC ...]` times each feature beside its peers."""

import importlib
import sys
from pathlib import Path

TOPICS = sorted(
    path.stem
    for path in Path(__file__).parent.glob("*.py")
    if "\ndef run(" in path.read_text(encoding="utf-8")
)

if unknown := set(sys.argv[1:]) - set(TOPICS):
    sys.exit(f"No benchmark is called {', '.join(unknown)}. Choose from {', '.join(TOPICS)}.")

missed = 0
for topic in sys.argv[1:] or TOPICS:
    print(f"\n## {topic}\n\n| job | shrinklab | peer | ratio | target |\n|---|---|---|---|---|")
    for row in importlib.import_module(f"tests.benchmarks.{topic}").run():
        print(row, flush=True)
        missed += not row.met()
print(f"\nTargets missed: {missed}")
