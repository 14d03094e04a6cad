"""One benchmark's leaderboard, with the range of ranks that its questions cannot rule out."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.special import stdtrit

from benchlens.stats.paired import holm, paired_tests, share_error

# Testing all pairs takes time in proportion to pairs × subjects.
_MAX_PAIRED_MODELS = 300
_MAX_PAIRED_WORK = 10_000_000
_BLOCK = 250


@dataclass(frozen=True)
class Standings:
    """One value for each model. A rank range is corrected for that model's comparisons."""

    score: np.ndarray
    se: np.ndarray
    se_questions: np.ndarray
    rank_low: np.ndarray
    rank_high: np.ndarray
    method: str

    @property
    def tied_with_best(self) -> np.ndarray:
        """Whether no model is clearly ahead."""
        return self.rank_low == 1

    def lowest_first(self) -> Self:
        """The same standings where lower is better."""
        end = len(self.score) + 1
        return replace(self, rank_low=end - self.rank_high, rank_high=end - self.rank_low)


def standings(
    responses: np.ndarray, subjects: np.ndarray | None = None, alpha: float = 0.05
) -> Standings:
    """Rank models × questions `responses`, clustering by `subjects` if given."""
    count = len(responses)

    def against(reference: np.ndarray, *fields: str) -> list[np.ndarray]:
        blocks = np.split(responses, range(_BLOCK, count, _BLOCK))
        tests = [paired_tests(block, reference[None], subjects) for block in blocks]
        return [np.concatenate([getattr(test, name)[:, 0] for test in tests]) for name in fields]

    score, se, se_questions = against(
        np.zeros(responses.shape[1]), "difference", "se", "se_questions"
    )
    n_subjects = 1 if subjects is None else len(np.unique(subjects))
    if count <= _MAX_PAIRED_MODELS and count**2 * n_subjects <= _MAX_PAIRED_WORK:
        tests = paired_tests(responses, responses, subjects)
        np.fill_diagonal(tests.p_value, np.nan)
        # A pair must pass the corrections of both its models, so that ties are mutual.
        passes = holm(tests.p_value) < alpha
        clear = np.sign(tests.difference) * (passes & passes.T)
        ranks = 1 + (clear < 0).sum(axis=1), count - (clear > 0).sum(axis=1)
        return Standings(score, se, se_questions, *ranks, "paired")

    # Pairing each model with the average one removes the questions' difficulty in linear time.
    given = np.maximum(np.isfinite(responses).sum(axis=0), 1)
    lead, lead_se, df = against(np.nansum(responses, axis=0) / given, "difference", "se", "df")
    ranks = _rank_ranges(lead, np.maximum(lead_se, 1 / len(given)), df.min(), alpha)
    return Standings(score, se, se_questions, *ranks, "paired with the average model")


def standings_from_totals(shares: np.ndarray, n_questions: int, alpha: float = 0.05) -> Standings:
    """Rank models of which only the share of `n_questions` answered rightly is known."""
    se = share_error(shares, n_questions)
    return Standings(shares, se, se, *_rank_ranges(shares, se, np.inf, alpha), "unpaired")


def _rank_ranges(
    score: np.ndarray, se: np.ndarray, df: float, alpha: float
) -> tuple[np.ndarray, np.ndarray]:
    """From independent errors, with Bonferroni's correction; a model at a time, to save memory."""
    critical = stdtrit(df, 1 - alpha / 2 / max(len(score) - 1, 1))
    above, below = np.zeros((2, len(score)), dtype=int)
    for model in range(len(score)):
        gap, reach = score - score[model], critical * np.hypot(se, se[model])
        above[model], below[model] = (gap > reach).sum(), (gap < -reach).sum()
    return 1 + above, len(score) - below
