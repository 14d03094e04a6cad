"""Each question's chance of a right answer, as a function of a model's full score.

A curve is the posterior mean over a dictionary of logistic shapes, whose prior is learnt from all
the benchmark's questions. That shrinks chance patterns away even when there are few models.
"""

from dataclasses import dataclass

import numpy as np
from scipy.interpolate import CubicSpline
from scipy.special import expit, logit

# Evenly spaced in the arcsine, which is finer near 0 and 1, where sampling noise is smaller.
GRID = np.sin(np.linspace(0, np.pi / 2, 66)[1:-1]) ** 2

_SLOPES = (-1, 0.5, 1, 2, 4, 8)
_FLOORS = (0.02, 0.2)
_CEILINGS = (0.98, 0.8)
_PRIOR_STEPS = 10
# A curve bends away from its shape by half of what this much information suggests.
_STIFFNESS = 6.0
# Faint correlations between questions count for half when they come from this many models.
_HALF_TRUST = 200
_MAX_FACTORS = 60


@dataclass(frozen=True)
class Curves:
    grid: np.ndarray
    """The full scores at which the curves are given."""
    chance: np.ndarray
    """Grid × questions. Over all of a benchmark's questions, a row's mean is its grid score."""
    factors: np.ndarray
    """Factors × questions: `factors.T @ factors` is how questions correlate at a given score."""

    def __getitem__(self, questions: np.ndarray) -> "Curves":
        return Curves(self.grid, self.chance[:, questions], self.factors[:, questions])

    @property
    def noise(self) -> np.ndarray:
        """The standard deviation of one answer."""
        return np.sqrt(self.chance * (1 - self.chance))

    @property
    def signal(self) -> np.ndarray:
        """How fast each curve rises, in those standard deviations."""
        return np.gradient(self.chance, self.grid, axis=0) / self.noise


def fit_curves(responses: np.ndarray) -> Curves:
    """Fit complete models × questions `responses` between 0 and 1."""
    ability = logit(np.clip(responses.mean(axis=1), 0.01, 0.99))
    slope, middle, floor, ceiling = (
        axis.ravel() for axis in np.meshgrid(_SLOPES, np.linspace(-4, 4, 17), _FLOORS, _CEILINGS)
    )

    def shapes(at: np.ndarray) -> np.ndarray:
        return floor + (ceiling - floor) * expit(slope * (at[:, None] - middle))

    known = shapes(ability)
    fit = responses.T @ logit(known) + np.log1p(-known).sum(axis=0)
    likelihood = np.exp(np.maximum(fit - fit.max(axis=1, keepdims=True), -60))
    prior = np.where(slope < 0, 0.2, 1.0)
    for _ in range(_PRIOR_STEPS):
        prior = prior * ((1 / (likelihood @ prior)) @ likelihood) / len(likelihood) + 1e-9
    posterior = (likelihood * prior / (likelihood @ prior)[:, None]).T

    expected, known_range = known @ posterior, np.quantile(ability, [0.03, 0.97])
    bandwidth = 0.2 * np.ptp(known_range) + 1e-6

    def log_odds(at: np.ndarray) -> np.ndarray:
        """The mean shape, bent towards what the models near each score did."""
        near = np.exp(-0.5 * ((at[:, None] - ability) / bandwidth) ** 2)
        bend = near @ (responses - expected) / (near @ (expected * (1 - expected)) + _STIFFNESS)
        return logit(shapes(at) @ posterior) + bend

    # Past the known models nothing shows a curve's shape, so all questions get easier (or harder)
    # in step. On real data that estimates better models more closely than extending each shape.
    inside = np.clip(logit(GRID), *known_range)
    odds = log_odds(inside)
    odds += (logit(GRID) - inside)[:, None]
    for _ in range(8):
        chance = expit(odds)
        step = (GRID - chance.mean(axis=1)) / (chance * (1 - chance)).mean(axis=1)
        odds += np.clip(step, -1, 1)[:, None]
    factors = _residual_factors(responses - expit(log_odds(ability)))
    return Curves(GRID, np.clip(expit(odds), 1e-6, 1 - 1e-6), factors)


def _residual_factors(residual: np.ndarray) -> np.ndarray:
    """Principal components, of which those that stand out of the noise are shrunk least."""
    n_models, n_questions = residual.shape
    residual = residual - residual.mean(axis=0)
    residual /= np.sqrt((residual**2).sum(axis=0) + 0.08 * n_models)
    sizes, components = np.linalg.eigh(residual @ residual.T)
    noise_edge = np.median(sizes) * (1 + np.sqrt(n_models / n_questions)) ** 2
    clear = 0.8 * np.minimum(1 - noise_edge / np.maximum(sizes, 1e-9), 1)
    trust = np.maximum(clear, n_models / (n_models + _HALF_TRUST))
    return (components * np.sqrt(trust))[:, -_MAX_FACTORS:].T @ residual


def score_prior(scores: np.ndarray, unfamiliar: float) -> np.ndarray:
    """Density on `GRID` of a new model's score.

    It is like the known `scores`, but for a share `unfamiliar` that may be anywhere, mostly above.
    """
    familiar = np.exp(-0.5 * ((GRID[:, None] - scores) / 0.05) ** 2).sum(axis=1)
    anywhere = 0.2 + expit((GRID - scores.max()) / 0.01)
    widths = np.gradient(GRID)
    return (1 - unfamiliar) * familiar / (familiar @ widths) + unfamiliar * anywhere / (
        anywhere @ widths
    )


def pick_informative(curves: Curves, prior: np.ndarray, count: int) -> np.ndarray:
    """Greedily pick the questions that most lower the expected error of a score from `prior`."""
    weight = (prior * np.gradient(GRID)).reshape(-1, 2).sum(axis=1)
    signal = curves.signal.reshape(len(weight), 2, -1).mean(axis=1)
    # `signal` and `noise` are what each question adds to those picked: a running Cholesky update.
    noise = np.ones(signal.shape[1])
    basis = np.zeros((count, len(noise)))
    information = np.full((len(weight), 1), 30.0)
    picked = np.zeros(count, dtype=int)
    for step in range(count):
        error = weight @ (1 / np.sqrt(information + signal**2 / noise))
        error[picked[:step]] = np.inf
        # Rounded, so that equal questions tie exactly whatever the order of summation.
        picked[step] = best = error.round(12).argmin()
        correlation = curves.factors[:, best] @ curves.factors
        correlation[best] = 1
        root = np.sqrt(noise[best])
        basis[step] = (correlation - basis[:step, best] @ basis[:step]) / root
        gain = signal[:, [best]] / root
        information += gain**2
        signal -= gain * basis[step]
        noise = np.maximum(noise - basis[step] ** 2, 1e-6)
    return np.sort(picked)


def score_posterior(
    curves: Curves, prior: np.ndarray, answers: np.ndarray, at: np.ndarray
) -> np.ndarray:
    """For each row of `answers`, the chance that the full score is at most each value of `at`.

    It integrates the quasi-score, which for uncorrelated questions gives the Bernoulli likelihood.
    """
    correlation = curves.factors.T @ curves.factors
    np.fill_diagonal(correlation, 1)
    grid, weights = curves.grid, np.linalg.solve(correlation, curves.signal.T).T / curves.noise
    slope = answers @ weights.T - (weights * curves.chance).sum(axis=1)
    steps = (slope[:, 1:] + slope[:, :-1]) / 2 * np.diff(grid)
    on_grid = np.c_[np.zeros(len(answers)), steps.cumsum(axis=1)] + np.log(prior)
    log_density = CubicSpline(grid, on_grid, axis=1)(np.clip(at, grid[0], grid[-1]))
    below = np.exp(log_density - log_density.max(axis=1, keepdims=True)).cumsum(axis=1)
    return below / below[:, -1:]
