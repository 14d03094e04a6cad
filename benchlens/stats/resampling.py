"""Resampling by family, and the intervals and p-values that come from it."""

import numpy as np
from scipy.special import stdtrit

# Resamples × pairs × shared models that one statistic may cost: a few seconds.
WORK = 3e9
FEWEST_RESAMPLES = 100


def affordable(wanted: int, shared_models: np.ndarray) -> int:
    """`wanted` resamples, or fewer for a table so large that they would take minutes.

    An interval rests on the resamples' spread, which a hundred of them already measure well.
    """
    # A pair costs something however few models it shares, and its resamples take up memory.
    cost = (shared_models.sum() + 100 * shared_models.size) / 2
    return int(min(wanted, max(FEWEST_RESAMPLES, WORK // max(cost, 1))))


def family_weights(families: np.ndarray, resamples: int, rng: np.random.Generator) -> np.ndarray:
    """Resamples × models: how often each model's family (0, 1, ...) is drawn with replacement."""
    count = families.max() + 1
    return rng.multinomial(count, np.full(count, 1 / count), resamples)[:, families]


def effective_families(present: np.ndarray, families: np.ndarray) -> np.ndarray:
    """For each pair of columns, how many equally large families its shared models are worth.

    This is Kish's effective size: ten families count for less when one holds half the models.
    """
    taken = present.astype(float)
    sizes = np.bincount(families)
    alone = taken[sizes[families] == 1]
    squares = alone.T @ alone
    for family in np.flatnonzero(sizes > 1):
        members = taken[families == family]
        squares += (members.T @ members) ** 2
    return (taken.T @ taken) ** 2 / np.maximum(squares, 1)


def correlation_interval(
    rho: np.ndarray, resampled: np.ndarray, n: np.ndarray, families: np.ndarray, alpha: float
) -> tuple[np.ndarray, np.ndarray]:
    """A t interval on Fisher's scale, from the spread of `resampled` (resamples × correlations).

    The bootstrap's own percentiles are too narrow with few families, so the degrees of freedom
    are the families'.
    """
    # With n models a ρ of 1 is a matter of luck, and must not be infinitely far from the others.
    limit = 1 - 1 / np.maximum(n, 2) ** 1.25
    z = np.arctanh(np.clip(resampled, -limit, limit))
    spread = np.sqrt(mean_known((z - mean_known(z)) ** 2))
    freedom = np.maximum(families - 1, 1)
    # Resamples of a perfect order are all perfect, which says nothing of other models.
    spread = np.where(np.abs(rho) >= limit, np.fmax(spread, 1 / np.sqrt(freedom)), spread)
    margin = stdtrit(freedom, 1 - alpha / 2) * spread
    centre = np.arctanh(np.clip(rho, -limit, limit))
    return np.minimum(np.tanh(centre - margin), rho), np.maximum(np.tanh(centre + margin), rho)


def mean_known(values: np.ndarray, axis: int = 0) -> np.ndarray:
    """The mean of the values that are not NaN; NaN, with no warning, where there is none."""
    known = ~np.isnan(values)
    with np.errstate(invalid="ignore"):
        return values.sum(axis, where=known) / known.sum(axis)


def p_value(observed: np.ndarray | float, shuffled: np.ndarray) -> np.ndarray:
    """The chance of a value as large as `observed`, from permutations along the first axis."""
    as_large = (shuffled >= observed - 1e-12).sum(axis=0)
    share = (1 + as_large) / (1 + (~np.isnan(shuffled)).sum(axis=0))
    return np.where(np.isnan(observed), np.nan, share)


def shuffles(labels: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """`count` permutations of `labels`, one in each row."""
    return rng.permuted(np.tile(labels, (count, 1)), axis=1)
