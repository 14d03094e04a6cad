"""Paired comparisons of models on the questions that both answered."""

from dataclasses import dataclass

import numpy as np
from scipy.special import bdtr, ndtri, stdtr, stdtrit


@dataclass(frozen=True)
class Paired:
    """Row model minus column model, for each pair. NaN where they share under two questions."""

    n: np.ndarray
    difference: np.ndarray
    se: np.ndarray
    """Over questions, or over subjects where that is larger."""
    se_questions: np.ndarray
    df: np.ndarray
    n_subjects: np.ndarray
    p_questions: np.ndarray
    """Taking questions as independent: McNemar's exact test on 0/1 scores, else the t test."""
    p_value: np.ndarray
    """The larger of that and, with two or more subjects, the p-value clustered by subject."""
    low: np.ndarray
    high: np.ndarray
    binary: bool


def paired_tests(
    first: np.ndarray, second: np.ndarray, subjects: np.ndarray | None = None, alpha: float = 0.05
) -> Paired:
    """Test every row of `first` against every row of `second`.

    Both are models × questions between 0 and 1, with NaN for missing. `subjects` has a code for
    each question. Clustering uses the leave-one-subject-out variance with Bell and McCaffrey's
    degrees of freedom, which holds its level with few and unequal subjects.
    """
    first, second = first.astype(float), second.astype(float)
    binary = not any(np.any((part > 0) & (part < 1)) for part in (first, second))
    with np.errstate(divide="ignore", invalid="ignore"):
        n, total = _sums(first, second)
        a, b = np.fmax(first, 0), np.fmax(second, 0)
        squares = a**2 @ np.isfinite(second).T + np.isfinite(first) @ b.T**2 - 2 * a @ b.T
        difference = total / np.where(n < 2, np.nan, n)
        df = n - 1
        se = np.sqrt(np.maximum(squares - total * difference, 0) / (n * df))
        if binary:
            fewer, differing = (squares - np.abs(total)) / 2, squares.astype(int)
            p_questions = np.where(n < 2, np.nan, np.minimum(2 * bdtr(fewer, differing, 0.5), 1))
            # Bonett and Price's interval, which stays open when no answer differs.
            centre = difference * n / (n + 2)
            reach = ndtri(1 - alpha / 2) * np.sqrt(((squares + 2) / (n + 2) - centre**2) / (n + 2))
        else:
            p_questions = t_test(difference, se, df)
            centre, reach = difference, stdtrit(df, 1 - alpha / 2) * se
        low, high = np.minimum(centre - reach, difference), np.maximum(centre + reach, difference)
        p_value, se_questions, n_subjects = p_questions, se, np.ones_like(n)

        if subjects is not None and np.ptp(subjects) > 0:
            n_subjects, subject_se, subject_df = _clustered(first, second, subjects, n, difference)
            p_value = np.fmax(p_questions, t_test(difference, subject_se, subject_df))
            reach = stdtrit(subject_df, 1 - alpha / 2) * subject_se
            low, high = np.fmin(low, difference - reach), np.fmax(high, difference + reach)
            se, df = np.fmax(se, subject_se), np.fmin(df, subject_df)
    low, high = np.maximum(low, -1), np.minimum(high, 1)
    return Paired(
        n, difference, se, se_questions, df, n_subjects, p_questions, p_value, low, high, binary
    )


def _sums(first: np.ndarray, second: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each pair, the questions shared and the sum of the differences on them."""
    in_first, in_second = np.isfinite(first) * 1.0, np.isfinite(second) * 1.0
    total = np.fmax(first, 0) @ in_second.T - in_first @ np.fmax(second, 0).T
    return in_first @ in_second.T, total


def _clustered(
    first: np.ndarray, second: np.ndarray, subjects: np.ndarray, n: np.ndarray, mean: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Subjects shared, standard error and degrees of freedom; the last two NaN with one subject."""
    count, variance, first_power, second_power, fourth_power = np.zeros((5, *n.shape))
    order = np.argsort(subjects, kind="stable")
    for members in np.split(order, np.flatnonzero(np.diff(subjects[order])) + 1):
        size, total = _sums(first[:, members], second[:, members])
        count += size > 0
        variance += ((total - size * mean) / (n - size)) ** 2
        leverage = size / (n - size)
        first_power += leverage
        second_power += leverage**2
        fourth_power += leverage**4
    df = first_power**2 / (second_power + second_power**2 - fourth_power)
    usable = np.where(count > 1, 1.0, np.nan)
    return count, np.sqrt(variance * (count - 1) / count) * usable, df * usable


def t_test(difference: np.ndarray, se: np.ndarray, df: np.ndarray | float) -> np.ndarray:
    """Two-sided p-value; 1 for no difference, even with no noise."""
    size = np.abs(difference).round(12)
    return 2 * stdtr(df, -size / np.maximum(se, 1e-300))


def unpaired_test(
    first: float, second: float, n: int, alpha: float = 0.05
) -> tuple[float, float, float, float]:
    """Standard error, interval and p-value of the gap between two shares of `n` questions.

    This is Agresti and Caffo's test, for when only the totals are known.
    """
    gap = (first - second) * n / (n + 2)
    se = float(np.hypot(*share_error(np.array([first, second]), n)))
    reach = ndtri(1 - alpha / 2) * se
    return se, gap - reach, gap + reach, float(t_test(np.array(gap), np.array(se), np.inf))


def share_error(share: np.ndarray, n: int) -> np.ndarray:
    """Standard error of a share of `n` questions, which is not zero at 0 or 1."""
    shrunk = (share * n + 1) / (n + 2)
    return np.sqrt(shrunk * (1 - shrunk) / (n + 2))


def holm(p_values: np.ndarray) -> np.ndarray:
    """Holm's correction along the last axis. NaN is not a test and stays NaN."""
    order = np.argsort(p_values, axis=-1)
    remaining = np.isfinite(p_values).sum(axis=-1, keepdims=True) - np.arange(p_values.shape[-1])
    scaled = np.take_along_axis(p_values, order, axis=-1) * remaining
    adjusted = np.empty(p_values.shape)
    np.put_along_axis(adjusted, order, np.maximum.accumulate(scaled, axis=-1), axis=-1)
    return np.minimum(adjusted, 1)


def questions_to_settle(
    n: float, difference: float, se: float, df: float, alpha: float, power: float
) -> int | None:
    """The questions at which a true gap of the size seen is found with chance `power`.

    Subjects, if the error is clustered, are taken to grow in step. None when there is no gap.
    """
    if not abs(difference) > 1e-12:
        return None
    growth = np.geomspace(1, 1e9, 20_000)
    grown_df = (df + 1) * growth - 1
    needed = (stdtrit(grown_df, 1 - alpha / 2) + stdtrit(grown_df, power)) * se / np.sqrt(growth)
    # One question's worth of the gap goes to the exact test's discreteness.
    enough = np.flatnonzero(abs(difference) - 1 / (n * growth) >= needed)
    return int(np.ceil(n * growth[max(enough[0], 1)])) if len(enough) else None
