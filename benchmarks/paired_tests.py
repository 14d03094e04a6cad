"""Time of all paired tests between models, clustered by subject, beside `errorbars`.

Usage: pip install errorbars==0.2.4; python benchmarks/paired_tests.py FOLDER

The peer's leaderboard also lists groups of tied models, which can take far longer than its tests.
That step is switched off here, so both sides do the same work, each from its own form of the data.
"""

import sys
from pathlib import Path
from unittest.mock import patch

import numpy as np
import polars as pl
from errorbars import leaderboard
from errorbars.io import EvalData

from benchlens.stats.paired import Paired, holm, paired_tests
from decision_data import matrix
from timing import race


def main(folder: Path) -> None:
    items = pl.read_parquet(folder / "items.parquet").select("item_id", "subject")
    rows = pl.read_parquet(folder / "responses.parquet").join(items, on="item_id")
    clustered = rows["subject"].n_unique() > 1
    data = EvalData(
        *(rows[name].to_list() for name in ("item_id", "model", "score")),
        cluster_id=rows["subject"].to_list() if clustered else None,
    )
    subjects = rows.unique("item_id").sort("item_id")["subject"].rank("dense").to_numpy()
    models, _, scores = matrix(rows, "item_id")

    def ours() -> Paired:
        tests = paired_tests(scores, scores, subjects if clustered else None)
        holm(tests.p_value[np.triu_indices(len(models), 1)])
        return tests

    with patch.object(leaderboard, "_maximal_cliques", return_value=[]):
        seconds = race({"ours": ours, "theirs": lambda: leaderboard.build_leaderboard(data)})
        pairs = leaderboard.build_leaderboard(data).pairwise
    p_values = ours().p_questions
    gap = max(
        abs(
            p_values[models.index(p.model_a), models.index(p.model_b)]
            - p.comparison.mcnemar.p_value
        )
        for p in pairs
    )
    print(f"{len(pairs):,} pairs; McNemar p-values differ by at most {gap:.1e}")
    print(f"benchlens {seconds['ours']:.4f} s, errorbars {seconds['theirs']:.2f} s")
    print(f"{seconds['ours'] / seconds['theirs']:.2%} of its time")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
