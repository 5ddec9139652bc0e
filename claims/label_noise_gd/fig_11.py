"""Figure 11: Gaussian label noise N(0.6, 1) also improves accuracy."""

from dataclasses import replace

from theorycheck import Misprint

from .experiments.other_noise import gaussian_helps

claim = replace(
    gaussian_helps(11, mean="0.6", note="We follow the caption. The law in the text is that of Figure 10."),
    misprints=[
        Misprint(
            "Appendix G.3",
            "The text gives N(1, 1) for both Gaussian figures, and the caption of Figure 11 gives N(0.6, 1).",
        ),
    ],
)
