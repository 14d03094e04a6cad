"""Missing scores with intervals: three predictors, blended and calibrated on hidden scores."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import nnls

from benchlens.stats.calibration import LEVEL, conformal_quantile
from benchlens.stats.score_factors import fit_factors
from benchlens.stats.score_neighbours import gaussian_process, pairwise_regressions
from benchlens.stats.score_scale import ScoreScale, Units

_PROCESS_LIMIT = 3000  # scores; the Gaussian process is cubic in them
_FOLDS = 8
_ENOUGH_HIDDEN = 3000


@dataclass(frozen=True)
class Completion:
    """Models × benchmarks arrays, NaN where a score was measured, and the back-test."""

    predicted: np.ndarray
    low: np.ndarray
    high: np.ndarray
    beyond_known: np.ndarray
    """Whether the model is stronger or weaker overall than all that took the benchmark."""
    error: np.ndarray
    """Absolute error on each measured score while it was hidden; NaN for the other cells."""
    median_error: np.ndarray
    """The same for guessing the benchmark's median."""


def complete_scores(scores: np.ndarray, units: Units | None = None, *, seed: int = 0) -> Completion:
    """Predict the NaN cells of models × benchmarks `scores`.

    Every benchmark needs a score. The intervals are NaN when too few scores can be hidden to
    calibrate them.
    """
    rng = np.random.default_rng(seed)
    scale = ScoreScale.fit(scores, units or Units.of(scores))
    seen = np.isfinite(scores)
    with_process = seen.sum() <= _PROCESS_LIMIT

    # One array holds both: for a measured cell what was said while it was hidden, and for a missing
    # cell what is said from all the data.
    guesses, doubts = _predict(scores, scale, with_process, rng)
    tested, medians = np.zeros_like(seen), np.full(scores.shape, np.nan)
    fold = _deal(seen, rng)
    for index in range(_FOLDS):
        hidden = fold == index
        hidden &= (seen & ~hidden).any(axis=0)
        shown = np.where(hidden, np.nan, scores)
        fold_guesses, fold_doubts = _predict(shown, scale, with_process, rng)
        guesses[hidden], doubts[hidden] = fold_guesses[hidden], fold_doubts[hidden]
        medians = np.where(hidden, np.nanmedian(shown, axis=0), medians)
        tested |= hidden
        if tested.sum() >= _ENOUGH_HIDDEN:
            break

    truth = scale.encode(scores)
    blend = guesses @ _blend_weights(guesses[tested], truth[tested])
    predicted = scale.decode(blend)
    miss = np.abs(blend - truth)[tested]
    slope = np.abs(scale.decode(blend + 0.5) - scale.decode(blend - 0.5)) * scale.points
    signs = np.dstack([doubts, guesses.std(axis=2) + 0.03, slope + 1])
    expected = _expected_miss(np.log(signs), tested, miss)
    reach = expected * conformal_quantile(miss / expected[tested], LEVEL)

    strength = np.where(seen, truth, blend).mean(axis=1, keepdims=True)
    takers = np.where(seen, strength, np.nan)
    beyond = (strength > np.nanmax(takers, axis=0)) | (strength < np.nanmin(takers, axis=0))
    ends = scale.decode(blend - reach), scale.decode(blend + reach)
    return Completion(
        predicted=np.where(seen, np.nan, predicted),
        low=np.where(seen, np.nan, np.minimum(*ends)),
        high=np.where(seen, np.nan, np.maximum(*ends)),
        beyond_known=beyond,
        error=np.where(tested, np.abs(predicted - scores), np.nan),
        median_error=np.abs(medians - scores),
    )


def _deal(seen: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A fold for each measured cell, with each model's scores spread over the folds; else -1."""
    rows, columns = np.nonzero(seen)
    order = np.lexsort((rng.random(len(rows)), rng.permutation(len(seen))[rows]))
    fold = np.full(seen.shape, -1)
    fold[rows[order], columns[order]] = np.arange(len(rows)) % _FOLDS
    return fold


def _predict(
    scores: np.ndarray, scale: ScoreScale, with_process: bool, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Each predictor's guess at each cell on `scale`, and signs of how doubtful the cell is."""
    # A scale of its own, so that hidden scores do not leak in through a benchmark's mean.
    own = ScoreScale.fit(scores, scale.units)
    standard = own.encode(scores)
    factors = fit_factors(standard, rng)
    paired, paired_variance = pairwise_regressions(standard)
    guesses = [factors.mean, paired]
    if with_process:
        guesses.append(gaussian_process(standard, factors.mean))
    seen = np.isfinite(scores)
    counts = np.broadcast_arrays(seen.sum(axis=0), seen.sum(axis=1, keepdims=True) + 1)
    moved = [(guess * own.spread + own.centre - scale.centre) / scale.spread for guess in guesses]
    return np.dstack(moved), np.dstack([factors.variance, paired_variance, *counts])


def _blend_weights(guesses: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """Weights that sum to 1 and about minimise absolute error, pulled towards equal ones."""
    count = guesses.shape[1]
    weights = np.full(count, 1 / count)
    for _ in range(10):
        root = (np.abs(guesses @ weights - truth) + 0.05) ** -0.5
        design = np.vstack([guesses * root[:, None], 2 * np.eye(count)])
        weights = nnls(design, np.r_[truth * root, np.full(count, 2 / count)])[0] + 1e-9
        weights /= weights.sum()
    return weights


def _expected_miss(signs: np.ndarray, tested: np.ndarray, miss: np.ndarray) -> np.ndarray:
    """Each cell's expected absolute error, by a log-linear fit of `miss` on the tested cells.

    With few of them it stays proportional to the factor model's standard deviation.
    """
    offset = signs[..., 0] / 2
    if not tested.any():
        return np.exp(offset)
    design = np.dstack([np.ones(tested.shape), signs - signs[tested].mean(axis=0)])
    rows = design[tested]
    penalty = np.diag(np.r_[1e-6, np.full(signs.shape[2], 20.0)])
    relative = (miss + 1e-3) / np.exp(offset[tested])
    coefficients = np.r_[np.log(relative.mean()), np.zeros(signs.shape[2])]
    for _ in range(25):
        ratio = np.minimum(relative / np.exp(rows @ coefficients), 6)
        gradient = rows.T @ (ratio - 1) - penalty @ coefficients
        coefficients += np.linalg.solve(rows.T @ rows + penalty, gradient)
    return np.exp(offset + design @ coefficients)
