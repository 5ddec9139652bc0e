"""The verdicts on the generated claims. A process without torch seeds each run many times faster."""

import generated
from unstored import judge


def judged(part, parts):
    """For a share of the claims: the name, whether it is true, whether it is clear, and the verdict."""
    claims = [known for kind in generated.KINDS for known in generated.claims(kind)][part::parts]
    return [(x.name, x.true, x.clear, judge(x.check, x.assumes, "standard").verdict) for x in claims]
