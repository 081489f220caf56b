"""SOAP (Vyas and others, 2024): Adam, run along the axes on which a layer's slopes are uncorrelated.

Neighbouring points and related features move together, which leaves plain Adam crawling along most directions.
"""

import numpy as np

from bot.computer.selfplay.lanes import Floats

_MOMENTUM, _MEMORY = 0.9, 0.99
# Steps between two looks at the correlations, and between two choices of axes. Both cost more than a step does.
_SAMPLE_EVERY, _TURN_EVERY = 4, 40
_CORRELATION_MEMORY = 0.97


class Optimizer:
    """Moves one matrix of weights, in place."""

    def __init__(self, weights: Floats) -> None:
        self._weights = weights
        rows, columns = weights.shape
        self.state: dict[str, Floats] = {
            "steps": np.zeros((), np.float32),
            "means": np.zeros_like(weights),
            "squares": np.zeros_like(weights),
            "row_correlations": np.zeros((rows, rows), np.float32),
            "column_correlations": np.zeros((columns, columns), np.float32),
            "row_axes": np.eye(rows, dtype=np.float32),
            "column_axes": np.eye(columns, dtype=np.float32),
        }
        """All that a checkpoint needs. The arrays are changed in place."""

    def step(self, slopes: Floats, rate: float) -> None:
        counter, means, squares, by_row, by_column, row_axes, column_axes = self.state.values()
        steps = int(counter)
        counter += 1
        if steps % _SAMPLE_EVERY == 0:
            by_row += (1 - _CORRELATION_MEMORY) * (slopes @ slopes.T - by_row)
            by_column += (1 - _CORRELATION_MEMORY) * (slopes.T @ slopes - by_column)
        if steps % _TURN_EVERY == 0:
            rows, columns = _turn(row_axes, by_row), _turn(column_axes, by_column)
            means[:] = rows @ means @ columns.T
            squares[:] = rows**2 @ squares @ (columns**2).T
        # The tiny addition keeps the averages of unused inputs out of the slow subnormal range.
        turned = row_axes.T @ slopes @ column_axes + np.float32(1e-12)
        means += (1 - _MOMENTUM) * (turned - means)
        squares += max(1 - _MEMORY, 1 / (steps + 1)) * (turned * turned - squares)
        self._weights -= row_axes @ (rate * means / (np.sqrt(squares) + np.float32(1e-3))) @ column_axes.T


def _turn(axes: Floats, correlations: Floats) -> Floats:
    """Replace `axes` by those of `correlations`. Returns the rotation from the old to the new."""
    new = np.linalg.eigh(correlations)[1]
    new[abs(new) < 1e-8] = 0  # Their products would be subnormal.
    rotation: Floats = new.T @ axes
    rotation[abs(rotation) < 1e-6] = 0
    axes[:] = new
    return rotation
