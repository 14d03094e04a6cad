"""Time and held-out log-loss of the two-parameter fit, beside the `mirt` package.

Usage: pip install mirt==1.2.0; python benchmarks/irt_fit.py FOLDER
"""

import sys
from pathlib import Path

import mirt
import numpy as np
from sklearn.metrics import log_loss

from benchlens.stats.irt import fit_irt
from decision_data import whole_runs
from timing import race


def main(folder: Path) -> None:
    scores = whole_runs(folder)
    hidden = np.random.default_rng(0).random(scores.shape) < 0.2
    shown = np.where(hidden, np.nan, scores)
    coded = np.where(hidden, -1, scores).astype(int)

    def theirs() -> mirt.FitResult:
        return mirt.fit_mirt(coded, "2PL", compute_standard_errors=False)

    seconds = race({"benchlens": lambda: fit_irt(shown), "mirt": theirs})
    fit = theirs()
    chances = {
        "benchlens": fit_irt(shown).chance(),
        "mirt": fit.model.probability(mirt.fscores(fit, coded).theta.reshape(-1, 1)),
    }
    for name, chance in chances.items():
        loss = log_loss(scores[hidden], chance[hidden])
        print(f"{name}: {seconds[name]:.3f} s, log-loss {loss:.4f}")
    print(f"{seconds['mirt'] / seconds['benchlens']:.0f}× faster")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
