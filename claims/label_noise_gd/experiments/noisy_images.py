"""Appendix G.2: the two-layer network on real images beside Gaussian noise."""

import math
from typing import Any

from theorycheck import Parameter, Setting
from theorycheck_claims.trainers.patches.two_classes import TwoClassTrainer

from ..symbols import eta, m, n, p, sigma_0, sigma_p, steps
from .variants import PLAIN_GD

normalisation = Parameter("normalisation", "what the pixels, from 0 to 255, are divided by")
border = Parameter(
    "border",
    "width of the noisy border; 0 makes the noise a second patch of the image's size",
    whole=True,
    between=(0, math.inf),
)

LENGTHS = (20000, 200000)
BORDERS = (0, 4)
LAYOUT = "the layout of image and noise"

_BOTH: dict[Parameter, Any] = PLAIN_GD | {n: 100, m: 20, eta: "0.001", sigma_p: 5, p: "0.15"}
_OURS: dict[Parameter, Any] = {sigma_0: "0.01", border: 0, steps: LENGTHS[-1]}

mnist = Setting(
    "mnist",
    TwoClassTrainer("mnist", (0, 1)),
    _BOTH | _OURS | {normalisation: 80},
    about="Appendix G.2: the digits 0 and 1, with label noise.",
)
cifar = Setting(
    "cifar-10",
    TwoClassTrainer("cifar-10", (0, 1)),
    _BOTH | _OURS | {normalisation: 64},
    about="Appendix G.2: airplanes and automobiles, with label noise.",
)

CHOICES = {
    LAYOUT: (
        "In Figures 5 to 7 the filters are shared by two patches. With border = 0 one is the image and the "
        "other is noise of the same size, which fits the dimension 6144 given for CIFAR-10. With border = 4 "
        "one is the middle of the image and the other is noise on its outer 4 pixels. Figure 5 tries both."
    ),
    "the images of Figures 5 to 7": (
        "Each seed draws 50 training images of each class. Accuracy is on all the test images of the two "
        "classes at hand, with fresh noise, where the paper has 200 for MNIST. Signal is the largest "
        "<w - w0, x> over neurons and training images."
    ),
    "the length of Figures 5 and 7": f"{LENGTHS[1]} steps, as for Figure 6, and a tenth of that.",
}
