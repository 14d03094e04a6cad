"""Compare clusters of benchmarks with the abilities that people assigned to them."""

import numpy as np

from benchlens.stats.resampling import p_value, shuffles


def largest_together(clusters: np.ndarray) -> np.ndarray:
    """For each row of cluster labels (0, 1, ...), the size of its largest cluster."""
    rows = np.atleast_2d(clusters)
    return _counts(rows, rows.max() + 1).max(axis=1)


def is_coherent(clusters: np.ndarray) -> np.ndarray:
    """For each row, whether more than half of the benchmarks share a cluster."""
    return largest_together(clusters) > clusters.shape[-1] / 2


def adjusted_rand(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Hubert and Arabie's index of `first` with each row of `second`: 0 is chance, 1 the same."""
    rows = np.atleast_2d(second)
    width = rows.max() + 1

    def pairs(labels: np.ndarray, kinds: int) -> np.ndarray:
        counts = _counts(np.atleast_2d(labels), kinds)
        return (counts * (counts - 1) / 2).sum(axis=1)

    both = pairs(first * width + rows, (first.max() + 1) * width)
    a, b = pairs(first, first.max() + 1), pairs(rows, width)
    by_chance = a * b / (len(first) * (len(first) - 1) / 2)
    room = (a + b) / 2 - by_chance
    return np.divide(both - by_chance, room, out=np.ones(len(rows)), where=room > 0)


def taxonomy_fit(
    clusters: np.ndarray,
    abilities: np.ndarray,
    rho: np.ndarray,
    count: int,
    rng: np.random.Generator,
) -> tuple[float, float]:
    """The adjusted Rand index and its p-value. NaN unless the abilities both join and divide."""
    if not 1 < len(np.unique(abilities)) < len(abilities):
        return np.nan, np.nan
    labels = np.vstack([abilities, shuffles(abilities, count, rng)])
    fit = adjusted_rand(clusters, labels)
    # The index takes few values, and its ties would halve the test's level. Of equally good fits,
    # the one with the higher correlations within abilities is the better.
    within = sum(((labels == k) @ rho * (labels == k)).sum(axis=1) for k in np.unique(abilities))
    merit = fit + (fit > 0) * 1e-5 * within / rho.size
    return float(fit[0]), float(p_value(merit[0], merit[1:]))


def distinctness(
    rho: np.ndarray, is_member: np.ndarray, count: int, rng: np.random.Generator
) -> tuple[float, float]:
    """The members' mean ρ with the rest, and the p-value for their being closer to each other."""
    inside, outside = is_member.sum(), (~is_member).sum()
    if inside < 2 or not outside:
        return np.nan, np.nan
    members = np.vstack([is_member, shuffles(is_member, count, rng)]).astype(float)
    to_members = members @ (rho - np.eye(len(rho)))
    within = (to_members * members).sum(axis=1) / (inside * (inside - 1))
    to_rest = (to_members * (1 - members)).sum(axis=1) / (inside * outside)
    gap = within - to_rest
    return float(to_rest[0]), float(p_value(gap[0], gap[1:]))


def _counts(rows: np.ndarray, kinds: int) -> np.ndarray:
    offsets = kinds * np.arange(len(rows))[:, None]
    return np.bincount((rows + offsets).ravel(), minlength=kinds * len(rows)).reshape(-1, kinds)
