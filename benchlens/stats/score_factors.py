"""Bayesian factor analysis of an incomplete score table, by Gibbs sampling.

Each model has a few latent skills and each benchmark a loading on them. The noise is Student's t,
with a level for each benchmark and each model, so one misreported score moves little. How much
each factor matters is learnt, so the number of factors is only an upper limit.
"""

from dataclasses import dataclass

import numpy as np

_FACTORS = 8
_TAIL = 4.0  # degrees of freedom of the noise
# Scores that are all equal fit exactly, and their precision would grow until it overflowed.
_LEAST_NOISE = 1e-6
# Large tables pin the factors down, so they need fewer sweeps.
_SWEEPS = (50, 200)
_CELL_SWEEPS = 4_000_000


@dataclass(frozen=True)
class FactorFit:
    mean: np.ndarray
    """Posterior mean of every cell."""
    variance: np.ndarray
    """Predictive variance of every cell."""
    centre: np.ndarray
    """Mean of each benchmark over all models, measured on it or not."""
    covariance: np.ndarray
    """Between benchmarks, over all models; positive definite."""


def fit_factors(standard: np.ndarray, rng: np.random.Generator) -> FactorFit:
    """Fit standardised models × benchmarks scores, with NaN for missing."""
    seen, values = np.isfinite(standard), np.nan_to_num(standard)
    n_models, n_benchmarks = standard.shape
    sweeps = int(np.clip(_CELL_SWEEPS // standard.size, *_SWEEPS))
    warm_up = sweeps // 5

    skills = 0.1 * rng.normal(size=(n_models, _FACTORS))
    skills[:, 0] = values.sum(axis=1) / (seen.sum(axis=1) + 1)
    # Loadings are an intercept, the general factor (near 1), then ever smaller factors.
    prior_mean = np.r_[0.0, 1.0, np.zeros(_FACTORS - 1)]
    prior_variance = np.r_[0.5, 0.2, 0.16 * 0.8 ** np.arange(_FACTORS - 1)]
    of_cell, of_benchmark, of_model = seen * 1.0, np.full(n_benchmarks, 5.0), np.ones((n_models, 1))
    noise_rate = 0.2
    total, squares = np.zeros(standard.shape), np.zeros(standard.shape)
    sums, products = np.zeros(n_benchmarks), np.zeros((n_benchmarks, n_benchmarks))

    for sweep in range(sweeps):
        precision = of_cell * of_benchmark * of_model
        design = np.c_[np.ones(n_models), skills]
        loadings = _regress(design, values.T, precision.T, prior_mean, prior_variance, rng)
        intercept, slopes = loadings[:, 0], loadings[:, 1:]
        skills = _regress(slopes, values - intercept, precision, 0.0, np.ones(_FACTORS), rng)
        prior_mean[:2] = loadings[:, :2].mean(axis=0)
        if sweep > warm_up // 4:
            scatter = ((loadings - prior_mean) ** 2).sum(axis=0) + 0.05
            prior_variance = scatter / rng.chisquare(n_benchmarks + 1, _FACTORS + 1)

        fitted = intercept + skills @ slopes.T
        error = (values - fitted) ** 2 * seen
        rate = (_TAIL + (error * of_benchmark * of_model)[seen]) / 2
        of_cell[seen] = rng.gamma((_TAIL + 1) / 2, 1 / rate)
        error *= of_cell / 2
        of_benchmark = rng.gamma(2 + seen.sum(0) / 2, 1 / (noise_rate + (error * of_model).sum(0)))
        noise_rate = rng.gamma(2 * n_benchmarks + 1, 1 / (of_benchmark.sum() + 1))
        noise_rate = max(noise_rate, _LEAST_NOISE)
        of_model = rng.gamma(4 + seen.sum(1) / 2, 1 / (4 + error @ of_benchmark))[:, None]

        if sweep >= warm_up:
            total += fitted
            squares += fitted**2 + 1.5 / (of_benchmark * of_model)
            filled = np.where(seen, values, fitted)
            sums += filled.mean(axis=0)
            noise = (1.3 - seen.mean(axis=0)) / of_benchmark + 0.01
            products += filled.T @ filled / n_models + np.diag(noise)

    kept = sweeps - warm_up
    mean, centre = total / kept, sums / kept
    covariance = products / kept - np.outer(centre, centre)
    return FactorFit(mean, squares / kept - mean**2, centre, covariance)


def _regress(
    design: np.ndarray,
    targets: np.ndarray,
    precision: np.ndarray,
    prior_mean: np.ndarray | float,
    prior_variance: np.ndarray,
    rng: np.random.Generator,
) -> np.ndarray:
    """Draw the coefficients of one weighted regression for each row of `targets`."""
    size = design.shape[1]
    outer = (design[:, :, None] * design[:, None, :]).reshape(len(design), -1)
    information = (precision @ outer).reshape(-1, size, size) + np.diag(1 / prior_variance)
    evidence = (precision * targets) @ design + prior_mean / prior_variance
    jitter = np.linalg.cholesky(information) @ rng.normal(size=(len(targets), size, 1))
    return np.linalg.solve(information, evidence[..., None] + jitter)[..., 0]
