"""Split text into numbers, words and signs. In LaTeX, a script or an accent takes one character."""

import re
from collections.abc import Iterator

from theorycheck.terms.reading.scanning.layout import bare
from theorycheck.terms.reading.source import SourceText
from theorycheck.terms.reading.spellings import ACCENTS, LETTERS, SYNONYMS, is_function

NUMBER = r"(?:[0-9]+(?:\.[0-9]+)?|\.[0-9]+)(?:[eE][-+−]?[0-9]+)?"
_SIGN = r"\\[A-Za-z]+|\\.|\*\*|[<>=!:]=|[<>]~|=[<>]|<<|>>|&&|."
_PLAIN = re.compile(rf"{NUMBER}|[A-Za-z][A-Za-z0-9]*|{_SIGN}", re.DOTALL)
LATEX = re.compile(rf"{NUMBER}|log(?:2|10)(?=\()|[A-Za-z]+|{_SIGN}", re.DOTALL)
_THIN = r"(?:\\[,;: ]|\\thinspace|[~\u2009\u202f]) ?"
_GROUPED = re.compile(
    rf"(?:[1-9][0-9]{{0,2}}(?:(?:{_THIN}|\{{,\}}|,\\!)[0-9]{{3}})+(?:\.[0-9]+)?"
    rf"|[0-9]+\.[0-9]{{3}}(?:{_THIN}[0-9]{{3}})*{_THIN}[0-9]{{1,3}})(?![0-9])"
)
_EULER = re.compile(r"(?<![A-Za-z\\_0-9])e(?![A-Za-z_^])")


def lex(source: SourceText) -> Iterator[tuple[str, int]]:
    """Each number, word or sign, with its index."""
    text, pattern = bare(source.text), LATEX if source.is_latex else _PLAIN
    at, previous, is_cut = 0, "", False
    while found := pattern.match(text, at):
        piece, stop = found[0], found.end()
        if re.fullmatch(r"[0-9.]+e[-+−][0-9]+", piece) and _is_multiple_of_e(source, piece, at, previous):
            piece = piece.partition("e")[0]
            stop = at + len(piece)
        is_single = _is_single(source, previous, piece, at, text[stop:].lstrip()[:1])
        if is_single:
            piece, stop = piece[0], at + 1
        elif previous not in ("^", "_") and (grouped := _GROUPED.match(text, at)):
            piece, stop = re.sub("[^0-9.]", "", grouped[0]), grouped.end()
        if piece == "−" and _has_lost_power(source, previous, at):
            yield "^", at
        if is_cut and piece[0].isdigit():
            # Braces make a factor of the 5 in 3^25, where a number would otherwise lack a sign before it.
            yield from (("{", at), (piece.lstrip("0") or "0", at), ("}", at))
        else:
            yield piece, at
        at, is_cut = stop, is_single
        previous = previous if piece.isspace() else piece


def _is_multiple_of_e(source: SourceText, number: str, at: int, previous: str) -> bool:
    """2e-2 is 0.02, but beside 2(e - 1) it may be 2*e - 2."""
    factor, _, rest = number.partition("e")
    if previous in ("^", "_") and source.is_latex:
        return True
    if factor == "1" or not factor.isdigit() or len(rest) > 2:
        return False
    is_unusual = source.is_latex and (rest[0] == "+" or rest[1] == "1")
    if not (is_unusual or previous == "^" or _EULER.search(source.reading.text)):
        return False
    advice = f"{number} is ambiguous; write {factor}*10^({rest}) or {factor}*e {rest[0]} {rest[1]}"
    return bool(source.choose(number, at, advice))


def _has_lost_power(source: SourceText, base: str, at: int) -> bool:
    """Text copied from a PDF has e−x for e^{-x}, and spaces around a true minus."""
    text = source.text
    is_tight = re.fullmatch(r"[\w)]−\w", text[at - 1 : at + 2]) and " " in text
    if source.is_latex or not is_tight or base == "1" or re.search("[\\^²³⁻]", text):
        return False
    is_likely = base in ("e", "10") or re.search(" [+−] ", text) or re.match(r"\)−1\b", text[at - 1 :])
    return bool(
        is_likely and source.choose((base, text[at + 1]), at, "a power may be lost; write x^(-1) or x - 1")
    )


def _is_single(source: SourceText, sign: str, piece: str, at: int, following: str) -> bool:
    """Whether `sign` takes only the first character of `piece`."""
    if len(piece) == 1 or not (piece.isascii() and piece.isalnum()):
        return False
    is_base = source.is_latex and source.text.endswith("log_", 0, at) and piece not in LETTERS
    if is_base and (not piece.isdigit() or following in ("", *"=<>+-")):
        return True  # The rest must be the argument, as in \log_bx.
    if piece.isdigit():
        return sign in ("^", "_") and _takes_one_digit(source, sign, piece, at, following)
    if not source.is_latex or piece in LETTERS or is_function(piece):
        return False
    if sign == "_" and piece.isalpha() and following != "_" and not _is_index_and_factor(source, piece):
        advice = f"this subscript is ambiguous; write _{{{piece}}} or _{piece[0]} {piece[1:]}"
        return bool(source.choose(("_", piece), at, advice))
    return sign in ("^", "_") or SYNONYMS.get(sign, sign) in (*ACCENTS, r"\mathcal")


def _takes_one_digit(source: SourceText, sign: str, digits: str, at: int, following: str) -> bool:
    """TeX prints 3^25 as 3² times 5, but whoever types it may mean 3^{25}."""
    is_stacked = sign == following == "^"
    if source.is_latex and (is_stacked or digits[0] == "0"):
        return digits[1] != "0"
    is_likely = (source.is_latex and sign == "^") or (digits[1] != "0" and (source.is_latex or is_stacked))
    advice = f"TeX gives {sign} one digit; write {sign}{{{digits}}} or {sign}{digits[0]} * {digits[1:]}"
    return is_likely and bool(source.choose((sign, digits), at, advice))


def _is_index_and_factor(source: SourceText, word: str) -> bool:
    """Whether the case of the letters, or the rest of the problem, shows that _tL is no single index."""
    text = source.reading.text
    if word[0].islower() and word[1].isupper():
        return True
    factors = re.sub(r"\\[A-Za-z]+|_(?:[A-Za-z]+|\{[^{}]*\})", " ", text)
    return bool(re.search(rf"_\{{?{word[0]}(?![A-Za-z])", text)) and set(word[1:]) <= set(factors)
