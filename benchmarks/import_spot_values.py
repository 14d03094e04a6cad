"""Check the readers against spot values taken from real logs.

    python benchmarks/import_spot_values.py LOGS

LOGS/expected.csv has the columns path, model, value and n_items, with each value on its file's own
scale. An empty value or -1 means that the file has no score there.
"""

import csv
import math
import sys
from pathlib import Path

from benchlens.readers import read_file
from benchlens.readers.files import Batch, SkippedError


def main(logs: Path) -> None:
    with (logs / "expected.csv").open(encoding="utf-8") as file:
        spots = list(csv.DictReader(file))
    n_found = 0
    for spot in spots:
        path = logs / spot["path"]
        try:
            readings = read_file(path, Batch(named={path.resolve()})).readings
        except SkippedError:
            readings = []
        value = float(spot["value"] or -1)
        fits = [
            reading
            for reading in readings
            if reading.model == spot["model"]
            and any(
                math.isclose(value, own or 0)
                for own in (reading.score, reading.stderr)
                if own is not None
            )
            and (not spot["n_items"] or reading.n_questions in (None, int(spot["n_items"])))
        ]
        if (not fits and (spot["value"] or not readings)) if value == -1 else fits:
            n_found += 1
        else:
            print("not found:", *(spot[key] for key in ("model", "benchmark", "metric", "value")))
    print(f"{n_found} of {len(spots)} spot values are read as expected")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
