import pytest
from toys import setting, suite_of, x

from theorycheck import Claim, Headline, InputError, Probe, Unchecked

part = Probe("part", x.at(0) <= 1, on=setting(None))
step = Probe("step", x.at(0) <= 1, on=setting(None), covers=[2, 3])


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (
            lambda: suite_of(Claim("a", "", uses=["b"]), Claim("b", "", uses=["a"])),
            "cycle: . .* uses . .* uses .",
        ),
        (lambda: suite_of(Claim("lem-1", ""), Claim("b", "", uses=["lem-2"])), "did you mean 'lem-1'"),
        (lambda: suite_of(Claim("a", ""), Claim("a", "")), "the id a is used twice"),
        (lambda: suite_of(Claim("a", ""), headlines=[Headline("", "a/gone", "")]), "unknown check"),
        (lambda: Claim("a", "", statement=[part], steps=[part]), "a/part is used twice"),
        (lambda: Claim("Lemma 1", ""), "only lower-case"),
        (lambda: Claim("a", "", steps=[step], displays=2), "line 3 of a proof with displays=2"),
        (lambda: Claim("a", "", steps=[step], displays=3, unchecked=[Unchecked([2], "")]), "line 2 .* both"),
    ],
)
def test_a_malformed_suite_is_refused_by_name(build, message):
    with pytest.raises(InputError, match=message):
        build()


def test_ids_take_globs_and_any_case_and_keep_the_suites_order():
    suite = suite_of(Claim("lem-1", ""), Claim("thm-1", "", statement=[part]), Claim("lem-2", ""))
    assert suite.select(["LEM-2", "lem-*", "*/PART"]) == ["lem-1", "lem-2", "thm-1/part"]


def test_a_long_chain_of_uses_reads_each_id_a_few_times():
    read = []

    class Counted(Claim):
        def __getattribute__(self, name):
            read.append(name)
            return super().__getattribute__(name)

    claims = [Counted(f"lem-{k}", "", uses=[f"lem-{k - 1}"] if k else []) for k in range(1500)]
    assert suite_of(*claims).claims_matching(["*"]) == claims
    assert read.count("id") < 20 * len(claims)
