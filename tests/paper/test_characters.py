"""Bytes become the text that was saved, however short the file."""

from pathlib import Path

import pytest

from theorycheck.paper.characters import decoded

UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
WESTERN = [
    "",
    "Lemma 1. A.",
    "Lemma 1 (Hölder). A.",
    "Lemma 1 (Itô). ±½ × µ",
    "Théorème à é è ç",
    r"ö^{(t+1)} \le \|x\|_{2}^{-2}",
]


@pytest.mark.parametrize("encoding", [*UNICODE, "latin-1"])
def test_a_short_text_is_the_same_in_every_encoding(encoding):
    assert [decoded(text.encode(encoding), Path("a.tex")) for text in WESTERN] == WESTERN


@pytest.mark.parametrize("encoding", UNICODE)
def test_signs_and_other_scripts_survive(encoding):
    text = "Lemma 1 (Erdős, Łojasiewicz). x² ≤ ∑ α ∎ 定理"
    assert decoded(text.encode(encoding), Path("a.txt")) == text


def test_the_dashes_and_quotes_of_windows_are_read():
    assert decoded(b"By Lemmas 1\x963 (\x93Cram\xe9r\x94).", Path("a.txt")) == "By Lemmas 1–3 (“Cramér”)."


@pytest.mark.parametrize("encoding", ["utf-8", "latin-1"])
def test_one_accent_at_the_end_of_a_long_file_is_seen(encoding):
    text = "Plain words. " * 20_000 + "By Hölder."
    assert decoded(text.encode(encoding), Path("a.tex")).endswith("By Hölder.")
