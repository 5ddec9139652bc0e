"""The suite. Each file in this folder that makes a Claim is found; none needs listing here."""

from theorycheck import Suite, claims_in

suite = Suite(
    "my-paper",
    "my-paper",
    claims=claims_in(__name__),
)
