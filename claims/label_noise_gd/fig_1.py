"""Figure 1 and Appendix F: label noise helps VGG-16 on CIFAR-10, and the more so the noisier the images."""

import math

from theorycheck import Claim, Experiment, Gap, GapGrowth, Headline, Observable, Parameter, Reduced, Setting
from theorycheck_claims.trainers.images.vgg import VggTrainer

from .symbols import eta, n, p, steps, train_loss

width = Parameter("width", "channels of the first convolution; 64 is VGG-16", whole=True)
noise = Parameter("noise", "strength of the noise on the images", between=(0, math.inf))
radius = Parameter("radius", "frequencies up to this are left clean", between=(0, math.inf))

test_accuracy = Observable(
    "test_accuracy", about="on test images noised like the training set", within=(0, 1)
)
clean_test_accuracy = Observable("clean_test_accuracy", about="on test images with no noise", within=(0, 1))
train_accuracy = Observable("train_accuracy", about="against the true labels", within=(0, 1))

vgg_16 = Setting(
    "vgg-16",
    VggTrainer(),
    {n: 1000, width: 64, noise: 1, radius: 4, eta: "0.05", p: "0.2", steps: 5000},
    about="Appendix F, with label noise.",
)

experiment = Experiment(
    vgg_16,
    control={p: 0},
    treatment={p: "0.2"},
    outcomes={
        "accuracy on noised test images": test_accuracy.at(steps),
        "accuracy on clean test images": clean_test_accuracy.at(steps),
    },
    arms=("plain GD", "label noise"),
    seeds=5,
    left_out={noise: [0, 1, 2]},
    untried=["the VGG variant", "the cut-off radius", "the class of a flipped label"],
    shows={
        "training loss": train_loss.at(steps),
        "training accuracy": train_accuracy.at(steps),
        "accuracy on noised test images after a tenth of the steps": test_accuracy.at(steps / 10),
        "accuracy on noised test images after half of the steps": test_accuracy.at(steps / 2),
    },
    on_cpu=Reduced({width: 8, n: 200, steps: 60}, seeds=2),
)

ONE_POINT = "0.01"
COST = "about 17 minutes on one H200; a CPU takes a few, at a scale that gives no verdict"

claim = Claim(
    "fig-1",
    "Label noise helps VGG-16 on noisy CIFAR-10",
    statement=[
        Gap("more-accurate", experiment, effect=ONE_POINT, where="Figure 1, F.3", needs="full", cost=COST),
        GapGrowth(
            "gap-grows",
            experiment,
            along=noise,
            effect=ONE_POINT,
            where="Figure 1, F.3",
            needs="full",
            cost=COST,
        ),
    ],
)

HEADLINE = Headline("VGG-16 on CIFAR-10", "fig-1/more-accurate", "label noise is more accurate at every SNR")

CHOICES = {
    "the VGG variant": (
        "As usual for CIFAR: batch norm, one 512-10 layer, no dropout. Convolutions start Kaiming-normal "
        "by fan-out and the last layer at N(0, 0.01^2). No momentum, weight decay or augmentation. Accuracy "
        "is read after the last step, with batch norm's running statistics. A GPU convolves in bfloat16."
    ),
    "the images of Figure 1": (
        "The first 100 training images of each class, for every seed, and all the test images at hand. Each "
        "colour is scaled to mean 0 and variance 1 over the clean training sample."
    ),
    "the noise of Figure 1": (
        "White Gaussian noise of standard deviation 0, 1 or 2 on those pixels, less its frequencies within a "
        "cut-off radius of 4 cycles for each image side. It is drawn once for each seed. Test images are "
        "tried both with and without it, and a verdict needs the two to agree."
    ),
    "the class of a flipped label": "In Figure 1, one of the other nine classes at random.",
    "the effect size of Figure 1": (
        f"One point of accuracy, for the gap and for its growth, over {experiment.seeds} paired seeds. The "
        "runs of a pair share their start and their noise."
    ),
}
