"""An overall ranking of models that took different benchmarks, on different scales.

Each benchmark is a round of contests among the models that took it, so only the order of its
scores matters. A Bradley–Terry model gives each model the strength that explains its share of wins,
given whom it met. With no score missing, the order is that of the mean rank.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import coo_array, csr_array
from scipy.sparse.csgraph import connected_components
from scipy.special import expit, ndtri

from benchlens.stats.cohorts import percentiles

# Pulls strengths toward the middle, about as a normal prior with a deviation of 3 would. It keeps
# an unbeaten model finite, and one lucky benchmark from outweighing a long record.
RIDGE = 0.05
# Each side of a contest carries half the variance of the logistic distribution.
NOISE = np.pi**2 / 6
# A model's own scatter is blended with the usual one, as if that had been seen this many times.
PRIOR_BENCHMARKS = 4
GRID = 160  # with more models than this, contests are worked out on a grid of strengths


@dataclass(frozen=True)
class OverallRanking:
    """One value for each model; NaN for one that no shared benchmark links to the others."""

    rank: np.ndarray  # 1 is best; ties share the average
    rank_low: np.ndarray
    rank_high: np.ndarray
    win_rate: np.ndarray  # the expected share of the other models beaten on one benchmark


def overall_ranking(scores: np.ndarray, weights: np.ndarray, alpha: float) -> OverallRanking:
    """Rank the rows of a models × benchmarks array, in which higher is better and NaN is missing.

    The range holds the ranks that a model could have, at level `alpha`, over many more benchmarks
    like these. It is NaN when the models took one benchmark each, which shows no scatter.
    """
    result = np.full((4, len(scores)), np.nan)
    linked = _largest_linked_group(~np.isnan(scores))
    if linked.sum() > 1:
        contested = (~np.isnan(scores[linked])).sum(axis=0) > 1
        contests = _Contests(scores[linked][:, contested], weights[contested])
        strength = contests.fit()
        # Equal records must not be told apart by rounding.
        order = np.argsort(strength)
        level = np.empty(len(order))
        level[order] = np.r_[0, np.diff(strength[order]) > 1e-10].cumsum()
        rank = percentiles(-level[:, None])[:, 0] * len(level) + 0.5
        rank = np.round(rank * 2) / 2
        low, high = contests.rank_range(strength, alpha)
        wins, _ = _wins(strength, strength, np.ones((len(strength), 1)))
        win_rate = (wins[:, 0] - 0.5) / (len(strength) - 1)
        low, high = np.minimum(low, np.floor(rank)), np.maximum(high, np.ceil(rank))
        result[:, linked] = rank, low, high, win_rate
    return OverallRanking(*result)


class _Contests:
    def __init__(self, scores: np.ndarray, weights: np.ndarray) -> None:
        self.took = (~np.isnan(scores)).astype(float)
        self.takers = self.took.sum(axis=0)
        self.weights = weights
        # Counts a draw against oneself, as `_wins` does.
        self.won = np.nan_to_num(percentiles(scores)) * self.takers
        # A benchmark weighs about the same for each of its takers, however many they are.
        self.weight = self.took * weights / self.takers

    def fit(self) -> np.ndarray:
        """Newton's method on each model alone, with momentum for chains of close models."""
        strength, step = np.zeros(len(self.took)), np.zeros(len(self.took))
        for _ in range(5000):
            wins, slope = _wins(strength, strength, self.took)
            pull = (self.weight * (self.won - wins)).sum(axis=1) - RIDGE * strength
            newton = pull / ((self.weight * slope).sum(axis=1) + RIDGE)
            step = 0.6 * step + newton.clip(-1, 1)
            strength += step
            strength -= strength.mean()
            if np.ptp(step) < 1e-9:
                break
        return strength

    def rank_range(self, strength: np.ndarray, alpha: float) -> tuple[np.ndarray, np.ndarray]:
        """Invert a score test: how strong or weak could a model be, and still win as it did?"""
        n_models, taken = len(strength), (self.took * self.weights).sum(axis=1)
        if taken.max() < 1 + 1e-9:
            return np.full(n_models, np.nan), np.full(n_models, np.nan)

        def surplus(at: np.ndarray, scatter: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            """Wins beyond those expected at a strength, on each benchmark, and their variance."""
            wins, slope = _wins(at, strength, self.took)
            itself = expit(at - strength)[:, None]
            slope = np.maximum(slope - itself * (1 - itself), 1e-12)
            # Each contest has its own luck; a good or bad day shows in all of them together.
            together = NOISE * slope**2 * (self.takers - 2) / (self.takers - 1)
            variance = slope * np.maximum(scatter, 1)[:, None] + together * scatter[:, None]
            # The strengths that it is compared with were pulled toward the middle, so it is too.
            pull = RIDGE * at[:, None] * self.weight / self.weight.sum(axis=1, keepdims=True)
            return self.weight * (self.won - 0.5 - wins + itself) - pull, self.weight**2 * variance

        residual, variance = surplus(strength, np.ones(n_models))
        seen = taken * (residual**2).sum(axis=1) / variance.sum(axis=1)
        freedom = np.maximum(taken - 1, 0)
        usual = (seen.sum() + PRIOR_BENCHMARKS) / (freedom.sum() + PRIOR_BENCHMARKS)
        scatter = np.maximum(
            usual, (seen + usual * PRIOR_BENCHMARKS) / (freedom + PRIOR_BENCHMARKS)
        )

        bounds = []
        for direction in (1, -1):
            near, far = strength, np.full(n_models, direction * (np.abs(strength).max() + 1))
            for _ in range(20):
                middle = (near + far) / 2
                residual, variance = surplus(middle, scatter)
                # Near-twins share their luck, so together they vary as one benchmark does.
                deviation = np.sqrt((variance / self.weights).sum(axis=1))
                # Half a contest corrects for wins coming in whole numbers.
                excess = -direction * residual.sum(axis=1) - self.weight.max(axis=1) / 2
                possible = excess < ndtri(1 - alpha / 2) * deviation
                near, far = np.where(possible, middle, near), np.where(possible, far, middle)
            bounds.append(n_models - np.searchsorted(np.sort(strength), far))
        return bounds[0] + 1, bounds[1]


def _wins(at: np.ndarray, strength: np.ndarray, took: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The wins expected at each strength in `at` against each benchmark's takers, and the slope."""
    if len(at) <= GRID:
        chance = expit(at[:, None] - strength)
        return chance @ took, (chance * (1 - chance)) @ took
    reach = max(np.abs(at).max(), np.abs(strength).max()) + 1e-6
    grid = np.linspace(-reach, reach, GRID)
    wins, slope = _wins(grid, grid, _on_grid(strength, grid).T @ took)
    between = _on_grid(at, grid)
    return between @ wins, between @ slope


def _on_grid(values: np.ndarray, grid: np.ndarray) -> csr_array:
    """Values × grid points: each value shared out between the two points around it."""
    below, part = np.divmod((values - grid[0]) / (grid[1] - grid[0]), 1)
    shares, points = np.c_[1 - part, part].ravel(), np.c_[below, below + 1].ravel().astype(np.int32)
    starts = np.arange(0, len(shares) + 1, 2, dtype=np.int32)
    return csr_array((shares, points, starts), shape=(len(values), len(grid)))


def _largest_linked_group(took: np.ndarray) -> np.ndarray:
    """The most models that a chain of shared benchmarks joins."""
    models, benchmarks = np.nonzero(took)
    size = sum(took.shape)
    links = coo_array((np.ones(len(models)), (models, len(took) + benchmarks)), shape=(size, size))
    group = connected_components(links, directed=False)[1][: len(took)]
    return group == np.bincount(group).argmax()
