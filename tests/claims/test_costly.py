import re
from pathlib import Path

from theorycheck_claims.label_noise_gd import suite
from theorycheck_claims.label_noise_gd.costly import COSTLY

REPORT = Path(__file__).parents[2] / "reports" / "report.md"


def test_each_name_is_a_check_that_then_needs_the_standard_profile():
    for claim, names in COSTLY.items():
        for name in names.split():
            assert suite.entry(f"{claim}/{name}").check.needs == "standard", (claim, name)


def test_quick_judges_the_check_behind_each_wrong_result_of_the_committed_report():
    heading = r'<a id="finding-([^"]+)"></a>\n\n### .*: false as printed'
    wrong = re.findall(heading, REPORT.read_text(encoding="utf-8"))
    assert len(wrong) >= 3
    for anchor in wrong:
        assert set(suite.entry(anchor.replace("--", "/")).check.profiles_needed()) == {"quick"}, anchor
