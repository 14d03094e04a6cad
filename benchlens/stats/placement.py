"""Choose the benchmarks that go into a tree."""

import numpy as np
from scipy.optimize import LinearConstraint, milp
from scipy.sparse import coo_array

# Above this many pairs without a correlation, the exact search can take minutes.
EXACT_GAPS = 1500


def placeable(rho: np.ndarray, n_models: np.ndarray) -> np.ndarray:
    """The indices of the most columns that all have a correlation with each other.

    Among equally many, the columns with more models win. Fewer than two make no tree: none.
    """
    gaps = np.isnan(rho)
    np.fill_diagonal(gaps, False)
    kept = (~gaps).sum(axis=1) > 1
    candidates = np.flatnonzero(kept)
    # The same benchmarks must win on every machine, so names (the order) break the last ties.
    worth = n_models + 0.5 ** (1 + np.arange(len(rho)) / len(rho)) / len(rho)
    while (inner := gaps & kept & kept[:, None]).sum() > 2 * EXACT_GAPS:
        kept[np.argmax(inner.sum(axis=1) - worth / (worth.max() + 1))] = False
    first, second = np.nonzero(np.triu(inner))
    if len(first):
        rows = np.tile(np.arange(len(first)), 2)
        clashes = coo_array(
            (np.ones(len(rows)), (rows, np.r_[first, second])), shape=(len(first), len(rho))
        )
        best = milp(
            -(worth.sum() + worth),
            constraints=LinearConstraint(clashes, ub=1),
            integrality=1,
            bounds=(0, kept.astype(float)),
            options={"mip_rel_gap": 0, "node_limit": 200},
        )
        kept = best.x > 0.5
    for column in candidates[np.argsort(-worth[candidates])]:
        kept[column] = not gaps[column, kept].any()
    return np.flatnonzero(kept) if kept.sum() > 1 else np.empty(0, dtype=np.intp)
