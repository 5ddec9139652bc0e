"""The signal and noise of Definition 2.1, in coordinates whose number does not depend on d."""

from dataclasses import dataclass

import numpy as np

from theorycheck.runs.trainer import Array, Values

from ..shared.law import J, read_law
from ..shared.start import draw_start
from ..shared.streams import RandomStream, signs
from .data import Examples, PatchStart, second_layer
from .setting import PARAMETERS
from .trainer import DataSize, PatchTrainer

TEST_POINTS = 2000


def _widened(rows: Array, columns: int) -> Array:
    return np.pad(rows, [(0, 0), (0, columns - rows.shape[1])])


@dataclass(frozen=True)
class SyntheticTrainer(PatchTrainer):
    """A seed has the training set and the filters that it has under the fast trainer."""

    @property
    def parameters(self) -> tuple[str, ...]:
        return (*PARAMETERS, "d", "mu", "sigma_p")

    def size(self, values: Values) -> DataSize:
        law = read_law(values)
        return DataSize(law.n + 2, TEST_POINTS + 2, min(law.d, 1 + law.n + 2 * law.m))

    def start(self, values: Values, seed: int) -> PatchStart:
        """The signal lies along the first axis. No filter sees what test noise has beyond the others."""
        setting, law, coordinates = self.setting(values), read_law(values), self.size(values).coordinates
        drawn, rng = draw_start(law, seed), RandomStream.TEST.of(seed)

        def examples(y: Array, noise: Array) -> Examples:
            signals = _widened(law.mu * J[:, None], coordinates)
            off_the_signal = _widened(np.pad(noise, [(0, 0), (1, 0)]), coordinates)
            return Examples(y, signals, (y < 0).astype(np.int64), off_the_signal)

        spanned = np.dstack([drawn.w0_mu / law.mu, drawn.w0_span]).reshape(2 * law.m, -1)
        rest = np.vstack([_widened(block, coordinates - spanned.shape[1]) for block in drawn.w0_rest])
        test_noise = law.sigma_p * rng.standard_normal((TEST_POINTS, coordinates - 1))
        return PatchStart(
            examples(drawn.y, drawn.xi),
            examples(signs(rng, TEST_POINTS), test_noise),
            np.hstack([spanned, rest])[: setting.filters],
            second_layer(setting, seed),
        )
