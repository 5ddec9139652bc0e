"""Finding statements, proofs and sections in lines of text, where only their look tells them from prose."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from theorycheck.paper.model import EndOfProof, Outline, Part, SectionStart, StartOfProof, Stated
from theorycheck.paper.names import MENTION, NUMBER, WORD, kind_of

_BRACKETED = r"\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)|\[(?:[^\[\]]|\[[^\[\]]*\])*\]"
# Some journals print no full stop before the first capital or formula. A mention goes on in lower case.
_STOP = r"(?: ?[.:](?! ?\.)| [-–—]+ |—| *(?=\n|$)(?!\n[a-z])| (?=[A-Z$\\∀]))"
_STATEMENT = re.compile(
    rf"(?:Restatement of )?(?P<word>(?=[A-Z])(?:{WORD}|(?i:remark|example))) ?(?P<number>{NUMBER})"
    rf"(?:[.:]?\s?(?P<title>{_BRACKETED}))?(?:,? [Rr]estated)?{_STOP}"
)
_PROOF = re.compile(
    r"(?:Proof|PROOF|Sketch of (?:the )?[Pp]roof)(?i: sketch| outline| idea)?"
    rf"(?P<of>\s(?i:of|for)\s(?:[^.:\n]{{0,40}}?{MENTION}|[a-z ]+))?(?:\s?(?P<note>{_BRACKETED}))?{_STOP}"
)
_SECTION = re.compile(r"(?:(?i:appendix) )?((?:\d{1,2}|[A-Z])(?:\.\d+)*)[.:]? +[A-Z][^=$]{2,100}(?<![.,;:])")
_PART_OF_STATEMENT = re.compile(r"[ivx]+|[a-z]")
_END_OF_PROOF = re.compile(r"[∎□■◻◼▪]|\bQ\.?E\.?D\b\.?|\\(?:qed|blacksquare|square|Box)\b\$*(?= *$)")
_LEADS_ON = re.compile(
    r"(?:[,(]|\b(?:by|of|in|from|and|or|to|with|see|cf\.|e\.g\.|use|using|apply|applying|under|via|proves?))$",
    re.I,
)


@dataclass(frozen=True)
class Line:
    """`bold` is said of its first word, and is None if that tells nothing. A heading has a `level`."""

    text: str
    bold: bool | None = None
    level: int = 0


def _mid_sentence(prose: Sequence[str]) -> bool:
    """A page may end anywhere, so even an empty line does not end a sentence that has stopped at "by"."""
    last = next(filter(None, reversed(prose)), "")
    return bool(
        last and (_LEADS_ON.search(last) or (len(prose[-1]) > 40 and re.search(r"\b[a-z]{2,}$", last)))
    )


def _statement(line: Line, ahead: str) -> tuple[Stated, int] | None:
    if not (match := _STATEMENT.match(line.text if line.level else ahead)):
        return None
    title, rest = (match["title"] or "")[1:-1], line.text[match.end() :]
    if _PART_OF_STATEMENT.fullmatch(title):
        if not line.bold and not re.match(r"[.:]", ahead[match.end("number") :]):
            return None
        title = ""
    if line.level and not title:
        title = rest
    title = " ".join(re.sub(r"(?<=[a-z])-\n(?=[a-z])", "", title).split())
    return Stated(match["word"].capitalize(), match["number"], title), match.end()


def _section(line: Line, alone: bool) -> SectionStart | None:
    if line.level:
        return SectionStart(line.text, line.level)
    if line.text.lower() in ("references", "appendix", "acknowledgments", "acknowledgements"):
        return SectionStart(line.text, 1)
    match = _SECTION.fullmatch(line.text)
    if match and (line.bold or alone or re.search(r"^\S+ +(?i:proofs? of)", line.text)):
        return SectionStart(line.text, match[1].count(".") + 1)
    return None


def _parts(lines: Sequence[Line]) -> Iterator[Part]:
    """A statement runs to the next heading. So does a proof, unless a box ends it first."""
    prose: list[str] = []
    stated: Stated | None = None
    depth = 0
    texts = [line.text for line in lines]
    for k, line in enumerate([*lines, Line("", level=1)]):
        ahead, text = "\n".join(texts[k : k + 3]), line.text
        part: Part | None = None
        begins = bool(text) and (line.bold or not _mid_sentence(prose))
        if begins and line.bold is not False and (found := _statement(line, ahead)):
            part, text = found[0], text[found[1] :]
        elif begins and (proof := _PROOF.match(ahead)) and not (line.level and proof["of"]):
            part, text = StartOfProof((proof["of"] or "") + (proof["note"] or "")), text[proof.end() :]
        else:
            part = _section(line, alone=not any(texts[k - 1 : k] + texts[k + 1 : k + 2]))
        if part:
            if stated:
                stated.text = "\n".join(prose)
            else:
                yield "\n".join(prose)
            # Only a claim, and its proof, stand inside another proof.
            inner = part if isinstance(part, Stated) else stated if isinstance(part, StartOfProof) else None
            if not (inner and kind_of(inner.word) == "claim"):
                yield from [EndOfProof()] * depth
                depth = 0
            yield part
            prose, stated = [], part if isinstance(part, Stated) else None
            depth += isinstance(part, StartOfProof)
        if not isinstance(part, SectionStart):
            prose.append(text.strip())
        if depth and _END_OF_PROOF.search(text):
            yield from ("\n".join(prose), EndOfProof())
            prose, stated, depth = [], None, depth - 1


def outline_of_lines(lines: Sequence[Line], title: str) -> Outline:
    if not any(line.bold and _STATEMENT.match(line.text) for line in lines):
        # The paper does not set its statements in bold, so a plain face rules nothing out.
        lines = [Line(line.text, line.bold or None, line.level) for line in lines]
    is_title = len(title) <= 200 and not _STATEMENT.match(title) and not re.match(r"[\d.]+ ", title)
    return Outline(title if is_title else "", list(_parts(lines)))


def outline_of_text(text: str) -> Outline:
    lines = [" ".join(line.split()) for line in text.splitlines()]
    numbers = [int(match[0]) for line in lines if (match := re.match(r"\d{1,5}(?= |$)", line))]
    if sum(b == a + 1 for a, b in pairwise(numbers)) > sum(map(bool, lines)) / 2:
        # A copy for review, with its lines numbered.
        lines = [re.sub(r"^\d+( |$)", "", line) for line in lines]
    first = next(filter(None, lines), "")
    return outline_of_lines([Line(line) for line in lines], "" if first.endswith(".") else first)
