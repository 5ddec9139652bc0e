"""The rules, measured on generated claims whose truth is known. docs/verdicts.md gives the figures."""

from collections import Counter

import generated
from unstored import judge


def test_no_verdict_is_wrong_and_nine_clear_claims_in_ten_are_decided(record_property):
    claims = [known for kind in generated.KINDS for known in generated.claims(kind)]
    verdicts = [(known, judge(known.check, known.assumes, "standard").verdict) for known in claims]
    wrong = [known.name for known, verdict in verdicts if verdict == ("fail" if known.true else "pass")]
    clear = Counter(verdict != "inconclusive" for known, verdict in verdicts if known.clear)
    record_property("figures", {"claims": len(claims), "clear": clear.total(), "decided": clear[True]})
    assert len(claims) >= 200
    assert wrong == []
    assert clear[True] >= 0.9 * clear.total()
