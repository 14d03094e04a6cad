"""Split models into a panel and a leaderboard, and grade questions by the panel's answers."""

from collections.abc import Sequence

import numpy as np

# With fewer families than this, a panel of whole ones cannot span the range of ability.
MIN_PANEL_FAMILIES = 4


def choose_panel(
    ability: np.ndarray, families: np.ndarray, share: float, min_panel: int, min_rest: int
) -> np.ndarray:
    """Mark about `share` of the models, evenly spread over `ability`.

    Families, numbered from 0, stay whole if that gives a panel within a quarter of the wanted size.
    There must be at least `min_panel + min_rest` models.
    """
    n = len(ability)
    wanted = min(max(round(n * share), min_panel), n - min_rest)
    sizes = np.bincount(families)
    by_ability = np.argsort(np.bincount(families, ability) / sizes, kind="stable")
    options = [_spread(by_ability, count) for count in range(MIN_PANEL_FAMILIES, len(sizes))]
    lowest, highest = max(min_panel, 0.75 * wanted), min(n - min_rest, 1.25 * wanted)
    if fitting := [chosen for chosen in options if lowest <= sizes[chosen].sum() <= highest]:
        return np.isin(families, min(fitting, key=lambda chosen: abs(sizes[chosen].sum() - wanted)))
    return np.isin(np.arange(n), _spread(np.argsort(ability, kind="stable"), wanted))


def _spread(ordered: np.ndarray, count: int) -> np.ndarray:
    """The middle one of each of `count` equal stretches."""
    return ordered[(2 * np.arange(count) + 1) * len(ordered) // (2 * count)]


def difficulty_levels(share_correct: np.ndarray, bounds: Sequence[float]) -> np.ndarray:
    """0 above the first of the falling `bounds`, 1 above the second, and so on; -1 for NaN."""
    levels = (share_correct.round(6)[:, None] <= np.array(bounds)).sum(axis=1)
    return np.where(np.isnan(share_correct), -1, levels)
