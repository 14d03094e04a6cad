"""A short list of questions that stands in for a benchmark, and the estimate that it gives."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from scipy.special import ndtri

from benchlens.stats.calibration import LEVEL, conformal_quantile, family_folds
from benchlens.stats.question_curves import (
    Curves,
    fit_curves,
    pick_informative,
    score_posterior,
    score_prior,
)

_Z = float(ndtri((1 + LEVEL) / 2))
_MAX_MODELS = 400  # more add time, not accuracy
_MIN_FAMILIES = 10  # fewer cannot choose a method or calibrate a 90% interval
_FOLDS = 5
_ENOUGH_TRIALS = 150
_SCORES = np.linspace(0, 1, 2001)


@dataclass(frozen=True)
class Design:
    """All that is needed to turn answers to some questions into a full score."""

    questions: np.ndarray
    n_total: int
    known_range: tuple[float, float]
    curves: Curves | None = None
    """For the picked questions. Without them the estimate is the plain mean."""
    prior: np.ndarray | None = None
    widening: float = 1.0

    @property
    def method(self) -> Literal["curves", "stratified"]:
        return "stratified" if self.curves is None else "curves"


@dataclass(frozen=True)
class Estimate:
    """Scores between 0 and 1, with 90% intervals."""

    estimate: np.ndarray
    low: np.ndarray
    high: np.ndarray
    beyond_known: np.ndarray


@dataclass(frozen=True)
class Plan:
    design: Design
    errors: dict[str, float]
    """Mean absolute error on unseen families of "curves", "stratified" and a "random" sample."""


def plan_questions(
    responses: np.ndarray, count: int, families: np.ndarray | None = None, seed: int = 0
) -> Plan:
    """Choose `count` questions from models × questions `responses`, with few or no NaN.

    The fitted method is used only where it beats a stratified sample on unseen families.
    """
    rng = np.random.default_rng(seed)
    families = np.arange(len(responses)) if families is None else families
    order = np.argsort(np.nanmean(responses, axis=1), kind="stable")
    kept = order[np.unique(np.linspace(0, len(order) - 1, _MAX_MODELS).round().astype(int))]
    responses, families = _fill(responses[kept].astype(float)), families[kept]
    stratified = _stratified(responses, count, rng)
    if len(np.unique(families)) < _MIN_FAMILIES or count == responses.shape[1]:
        return Plan(stratified, {})

    truth = responses.mean(axis=1)
    errors: dict[str, list[float]] = {"curves": [], "stratified": [], "random": []}
    stretches: list[float] = []
    for _ in range(min(3, -(-_ENOUGH_TRIALS // len(responses)))):
        for held in family_folds(families, _FOLDS, rng):
            design = _fitted(responses[~held], count)
            unseen = responses[held]
            estimate, below, above, _ = _posterior(design, unseen[:, design.questions])
            miss = truth[held] - estimate
            stretches.extend(np.where(miss > 0, miss / above, -miss / below))
            errors["curves"].extend(np.abs(miss))
            ease = responses[~held].mean(axis=0)
            for _ in range(20):
                for name, questions in [
                    ("stratified", _spread(ease, count, rng)),
                    ("random", rng.choice(len(ease), count, replace=False)),
                ]:
                    errors[name].extend(np.abs(unseen[:, questions].mean(axis=1) - truth[held]))

    means = {name: float(np.mean(values)) for name, values in errors.items()}
    if means["curves"] >= means["stratified"]:
        return Plan(stratified, means)
    widening = conformal_quantile(np.array(stretches), LEVEL)
    return Plan(replace(_fitted(responses, count), widening=widening), means)


def estimate_scores(design: Design, answers: np.ndarray) -> Estimate:
    """Estimate full scores from models × picked questions `answers`, with NaN for unanswered.

    Every model needs at least one answer.
    """
    estimate, low, high = np.zeros((3, len(answers)))
    patterns, pattern_of = np.unique(np.isfinite(answers), axis=0, return_inverse=True)
    for index, answered in enumerate(patterns):
        rows = pattern_of == index
        narrowed = replace(design, curves=design.curves and design.curves[answered])
        estimate[rows], low[rows], high[rows] = _estimate(narrowed, answers[rows][:, answered])
    lowest, highest = design.known_range
    return Estimate(estimate, low, high, (estimate < lowest) | (estimate > highest))


def _estimate(design: Design, answers: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    count = answers.shape[1]
    if design.curves is None:
        estimate = answers.mean(axis=1)
        low, high = _wilson(estimate, count, design.n_total)
    else:
        estimate, below, above, outside = _posterior(design, answers)
        low, high = estimate - design.widening * below, estimate + design.widening * above
        # The back-test vouches only for models like the known ones. As a model gets likelier to
        # be outside them, its interval grows to that of a random sample.
        doubt = np.minimum(3 * outside, 1)
        sample_low, sample_high = _wilson(estimate, count, design.n_total)
        low = low - doubt * np.maximum(low - sample_low, 0)
        high = high + doubt * np.maximum(sample_high - high, 0)
    # The answers given are facts, and bound the full score.
    least = answers.sum(axis=1) / design.n_total
    most = least + 1 - count / design.n_total
    return np.clip(estimate, least, most), np.clip(low, least, most), np.clip(high, least, most)


def _posterior(design: Design, answers: np.ndarray) -> tuple[np.ndarray, ...]:
    """The estimate, the interval's reach below and above it, and the chance of being outside."""
    assert design.curves is not None and design.prior is not None
    cumulative = score_posterior(design.curves, design.prior, answers, _SCORES)
    low, median, high = (
        _SCORES[(cumulative < share).sum(axis=1)]
        for share in (0.5 - LEVEL / 2, 0.5, 0.5 + LEVEL / 2)
    )
    # The curves are needed only for the questions that were not asked.
    expected = np.interp(median, design.curves.grid, design.curves.chance.sum(axis=1))
    estimate = median + (answers.sum(axis=1) - expected) / design.n_total
    inside = np.diff(cumulative[:, np.searchsorted(_SCORES, design.known_range)])[:, 0]
    return estimate, median - low + _SCORES[1], high - median + _SCORES[1], 1 - inside


def _wilson(share: np.ndarray, count: int, total: int) -> tuple[np.ndarray, np.ndarray]:
    """Wilson's interval for a sample without replacement, with half a continuity correction."""
    unseen = (total - count) / max(total - 1, 1)
    ratio, slack = _Z**2 * unseen / count, unseen / (4 * count)

    def bound(sign: int) -> np.ndarray:
        p = np.clip(share + sign * slack, 0, 1)
        return (p + ratio / 2 + sign * np.sqrt(ratio * p * (1 - p) + ratio**2 / 4)) / (1 + ratio)

    return bound(-1), bound(1)


def _fitted(responses: np.ndarray, count: int) -> Design:
    scores, curves = responses.mean(axis=1), fit_curves(responses)
    questions = pick_informative(curves, score_prior(scores, unfamiliar=0.15), count)
    return Design(
        questions,
        responses.shape[1],
        (float(scores.min()), float(scores.max())),
        curves[questions],
        score_prior(scores, unfamiliar=0.7),
    )


def _stratified(responses: np.ndarray, count: int, rng: np.random.Generator) -> Design:
    scores = responses.mean(axis=1)
    questions = _spread(responses.mean(axis=0), count, rng)
    return Design(questions, responses.shape[1], (float(scores.min()), float(scores.max())))


def _spread(ease: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """Evenly spaced questions from hardest to easiest. Each has the same chance of being taken."""
    order = np.lexsort((rng.random(len(ease)), ease))
    return np.sort(order[((np.arange(count) + rng.random()) * len(ease) / count).astype(int)])


def _fill(responses: np.ndarray) -> np.ndarray:
    """Put what the model's and the question's means suggest in place of each NaN."""
    seen = np.isfinite(responses)
    by_model = np.nanmean(responses, axis=1, keepdims=True)
    by_question = np.nansum(responses - by_model, axis=0) / np.maximum(seen.sum(axis=0), 1)
    return np.where(seen, responses, np.clip(by_model + by_question, 0, 1))
