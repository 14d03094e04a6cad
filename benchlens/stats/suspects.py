"""How likely a question is to be flawed, from who gets it wrong."""

from dataclasses import dataclass

import numpy as np
from scipy.stats import rankdata

# A subject's own record counts for half when it has this many questions.
_SUBJECT_PRIOR = 10
_BLOCK = 250


@dataclass(frozen=True)
class Suspicion:
    """One value between 0 and 1 for each question; NaN where no model answered."""

    score: np.ndarray
    strong_miss_rate: np.ndarray


def model_weights(responses: np.ndarray) -> np.ndarray:
    """Each model's say: its percentile on the questions that it answered, to the fifth power."""
    given = np.isfinite(responses)
    ease = np.nansum(responses, axis=0, dtype=float) / np.maximum(given.sum(axis=0), 1)
    lead = np.array([np.nanmean(row - ease) for row in responses])
    return ((rankdata(lead.round(9)) - 0.5) / len(lead)) ** 5


def suspicion(
    responses: np.ndarray,
    weights: np.ndarray,
    lone: np.ndarray | float = 0.0,
    subjects: np.ndarray | None = None,
    lengths: np.ndarray | None = None,
) -> Suspicion:
    """Score the questions of models × questions `responses`.

    The score starts as the weighted share of models that miss the question. `lone` is the weight of
    the models whose wrong answer no other model gave: those look like slips, and count half.
    Flaws gather in some subjects, where misses tend to be unanimous, while in a merely hard one
    they are partial; so the score is scaled by how unanimous the subject's misses are. A long
    question is more often missed for being hard, so `lengths` take off up to a quarter.
    """
    missed, total = np.zeros((2, responses.shape[1]))
    for start in range(0, len(responses), _BLOCK):
        block, weight = responses[start : start + _BLOCK], weights[start : start + _BLOCK]
        missed += weight @ np.fmax(1 - block, 0)
        total += weight @ np.isfinite(block)
    answered = total > 0
    # The padding holds back a question that only a few weak models answered.
    score = (missed - lone / 2) / (total + 0.02 * weights.sum()) * 1.02
    if subjects is not None and score.any():
        unanimous, missed_at_all = (
            np.bincount(subjects, values) + _SUBJECT_PRIOR * values.mean()
            for values in (score**3, score)
        )
        unanimity = (unanimous / missed_at_all)[subjects]
        score = score * unanimity / unanimity.max()
    if lengths is not None and np.ptp(lengths) > 0:
        score = score * (1 - 0.25 * rankdata(lengths) / len(lengths))
    return Suspicion(
        np.where(answered, np.clip(score, 0, 1), np.nan), missed / np.where(answered, total, np.nan)
    )
