"""The rules, measured on generated claims whose truth is known. docs/verdicts.md gives the figures."""

from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

from known import judged


def test_no_verdict_is_wrong_and_nine_clear_claims_in_ten_are_decided():
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        rows = [row for part in pool.map(judged, range(4), [4] * 4) for row in part]
    decided = [verdict != "inconclusive" for _, _, clear, verdict in rows if clear]
    print(f"{len(rows)} claims; {sum(decided)} of {len(decided)} clear ones are decided")
    assert len(rows) >= 200
    assert [name for name, true, _, verdict in rows if verdict == ("fail" if true else "pass")] == []
    assert sum(decided) >= 0.9 * len(decided)
