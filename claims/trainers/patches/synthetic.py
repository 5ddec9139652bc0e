"""The signal and noise of Definition 2.1, in coordinates whose number does not depend on d."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from theorycheck.runs.trainer import Array, Values
from theorycheck_claims.trainers.patches.data import Examples, Start, second_layer
from theorycheck_claims.trainers.patches.setting import PARAMETERS
from theorycheck_claims.trainers.patches.trainer import PatchTrainer, Size
from theorycheck_claims.trainers.signal_noise.setting import J, Setting, Stream, read_setting, signs
from theorycheck_claims.trainers.signal_noise.start import draw_start

TEST_POINTS = 2000


def _model(values: Values) -> Setting:
    return read_setting({**values, "q": Fraction(2)})


def _widened(rows: Array, columns: int) -> Array:
    return np.pad(rows, [(0, 0), (0, columns - rows.shape[1])])


@dataclass(frozen=True)
class SyntheticTrainer(PatchTrainer):
    """A seed has the training set and the filters that it has under the fast trainer."""

    @property
    def parameters(self) -> tuple[str, ...]:
        return (*PARAMETERS, "d", "mu", "sigma_p")

    def size(self, values: Values) -> Size:
        model = _model(values)
        return Size(model.n + 2, TEST_POINTS + 2, min(model.d, 1 + model.n + 2 * model.m))

    def start(self, values: Values, seed: int) -> Start:
        """The signal lies along the first axis. No filter sees what test noise has beyond the others."""
        setting, model, coordinates = self.setting(values), _model(values), self.size(values).coordinates
        drawn, rng = draw_start(model, seed), Stream.TEST.of(seed)

        def examples(y: Array, noise: Array) -> Examples:
            signals = _widened(model.mu * J[:, None], coordinates)
            off_the_signal = _widened(np.pad(noise, [(0, 0), (1, 0)]), coordinates)
            return Examples(y, signals, (y < 0).astype(np.int64), off_the_signal)

        spanned = np.dstack([drawn.w0_mu / model.mu, drawn.w0_span]).reshape(2 * model.m, -1)
        rest = np.vstack([_widened(block, coordinates - spanned.shape[1]) for block in drawn.w0_rest])
        test_noise = model.sigma_p * rng.standard_normal((TEST_POINTS, coordinates - 1))
        return Start(
            examples(drawn.y, drawn.xi),
            examples(signs(rng, TEST_POINTS), test_noise),
            np.hstack([spanned, rest])[: setting.filters],
            second_layer(setting, seed),
        )
