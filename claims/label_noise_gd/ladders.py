"""The ladders that orders of magnitude are judged on. Each runs towards the limit that its order is about."""

from sympy import Rational

from theorycheck import Ladder

from .symbols import d, eps, eta, m, mu, n, sigma_0, sigma_p, start_size

# The stage times have log(1/start_size) in them, so it is kept still and far from 0.
_SMALL_START = {"the start is far below 1": start_size <= Rational(1, 10)}

_OTHERS = (
    Ladder(m, [1, "3/2", 2, 3], given=_SMALL_START),
    Ladder(eta, [1, "1/2", "1/3", "1/4"], given=_SMALL_START),
    Ladder(sigma_p**2 * d, [2, "8/5", "5/4", 1], moves={d: 2, sigma_0: -1}, given=_SMALL_START),
)

# The first stage waits for the slowest sample, so its time is of the printed order only while m grows with
# log n, as the assumption has it. With m held, the needed constant creeps up, by 4% from n = 26 to 65.
STAGE_TIME = (
    Ladder(n * m, [1, "5/4", "8/5", 2], moves={n: 1, m: 1}, given=_SMALL_START),
    *_OTHERS,
    Ladder(sigma_0, [1, "1/4", "1/16", "1/64"], given=_SMALL_START),
)
FITTING_TIME = (
    Ladder(n, [1, "4/3", "9/5", "5/2"], given=_SMALL_START),
    *_OTHERS,
    Ladder(sigma_0, [1, "2/5", "1/6", "1/16"], given=_SMALL_START),
    Ladder(eps, [4, 1, "1/5", "1/20"], given=_SMALL_START),
)

# When start_size falls with sigma_0, d must rise as its fourth power. Only short runs afford the long ladder.
in_sigma_0 = Ladder(sigma_0, [1, "4/5", "5/8", "1/2"])
far_in_sigma_0 = Ladder(sigma_0, [1, "1/5", "1/25", "1/100"], given=_SMALL_START)
in_mu = Ladder(mu, [1, "1e-2", "1e-4", "1e-6"])
in_eta = Ladder(eta, [1, "2/3", "1/2", "1/3"])
