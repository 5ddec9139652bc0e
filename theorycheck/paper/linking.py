"""From an outline to statements: which are the same, and which proof cites which."""

import logging
import re
from collections.abc import Iterator, Mapping, Sequence
from difflib import SequenceMatcher

from theorycheck.paper import model
from theorycheck.paper.model import PLACEHOLDER, EndOfProof, Outline, Part, SectionStart, StartOfProof, Stated
from theorycheck.paper.names import LABEL, WORD, id_of, kind_of, references

_AGAIN = re.compile(
    r"restat|repeat|recall|again|revisit|formal|(?:full|detailed|complete) (?:vers|stat)", re.I
)
_NEVER_PROVED = re.compile(r"assum|def|condition|conjecture|remark|example|note|case|step", re.I)
_RANK = {"cor": 4, "thm": 3, "prop": 2, "lem": 1}
_log = logging.getLogger("theorycheck")


def _kind(name: str) -> str:
    return name.partition("-")[0]


def _repeats(later: Stated, first: Stated) -> bool:
    if _AGAIN.search(later.title) or _AGAIN.search(first.title) or later.title == first.title != "":
        return True
    # Only the openings are compared, since in plain text nothing marks where a statement ends.
    texts = (PLACEHOLDER.sub("", each.text).lower() for each in (later, first))
    short, long = sorted((re.findall(r"\w+", text)[:50] for text in texts), key=len)
    alike = sum(block.size for block in SequenceMatcher(None, short[:20], long).get_matching_blocks())
    return alike >= 0.6 * len(short[:20])


class _Index:
    """The distinct statements by id, and the id of each printing and of each label."""

    def __init__(self, printed: Sequence[Stated]) -> None:
        self.statements: dict[str, Stated] = {}
        self.ids: dict[Stated, str] = {}
        self._targets: dict[str, str] = {}
        for each in printed:
            if (kind := kind_of(each.word)) and each.number and not re.search(LABEL, each.number):
                self._enter(each, self._free_id(each, id_of(kind, each.number)))
        for each in printed:
            if each not in self.ids and (meant := self.cited(f"{each.number}; {each.title}")):
                self._enter(each, meant[0])

    def _free_id(self, stated: Stated, wanted: str) -> str:
        name, count = wanted, 1
        while name in self.statements and not _repeats(stated, self.statements[name]):
            count += 1
            name = f"{wanted}-{count}"
        if name != wanted and name not in self.statements:
            _log.warning("%s is the number of two different statements; the later one is %s", wanted, name)
        return name

    def _enter(self, stated: Stated, name: str) -> None:
        self.statements.setdefault(name, stated)
        self.ids[stated] = name
        self._targets |= dict.fromkeys([name, *stated.labels], name)

    def cited(self, prose: str) -> list[str]:
        found: list[str] = []
        last = None
        for target, ends_range in references(PLACEHOLDER.sub("", prose)):
            name = self._targets.get(target)
            if name and last and ends_range:
                alike = [each for each in self.statements if _kind(each) == _kind(name)]
                found += alike[alike.index(last) : alike.index(name)] if last in alike else []
            found += [name] if name else []
            last = name
        return list(dict.fromkeys(found))

    def proved_under(self, heading: str) -> list[str]:
        """In "Proof of Theorem 1 from Lemma 2", only the first."""
        return self.cited(re.split(r"\b(?:from|using|via|given|assuming|under|by|with)\b", heading)[0])

    def printed(self, title: str) -> str:
        def name(match: re.Match[str]) -> str:
            stated = self.statements.get(self._targets.get(match[2], ""))
            return f"{stated.word} {stated.number}" if stated else f"{match[1] or ''}?"

        return re.sub(rf"({WORD} ?)?({LABEL})", name, title)


def _proof_texts(parts: Sequence[Part], index: _Index) -> Iterator[tuple[str, str]]:
    """Each piece of prose that is part of a proof, with the id of what it proves."""
    opened: list[list[str]] = []
    waiting: list[list[str]] = []
    section: list[str] = []
    level = 0
    loose: list[tuple[str, str]] = []
    for part in [*parts, SectionStart("", 0)]:
        match part:
            case SectionStart(heading, depth):
                proved = index.proved_under(heading) if re.search(r"(?i)\bpro(of|v)", heading) else []
                if re.fullmatch(r"(?i)[\d. ]*proof( sketch)?\W*", heading) and waiting:
                    proved = waiting[-1]
                if proved or depth <= level:
                    yield from loose
                    section, level, loose = proved, depth, []
                waiting = [] if proved else waiting[-1:]
            case Stated() if not _NEVER_PROVED.search(part.word):
                waiting.append([index.ids[part]] if part in index.ids else [])
            case StartOfProof(heading):
                proved = index.proved_under(heading) or (waiting[-1] if waiting else section)
                waiting = [each for each in waiting if each != proved]
                opened.append(proved)
                # What came before the proof itself, in a section named for it, was an introduction.
                loose = [each for each in loose if each[0] not in proved]
                section = [each for each in section if each not in proved] if heading else section
                yield from ((name, heading) for name in proved if len(proved) == 1)
            case EndOfProof():
                opened = opened[:-1]
            case str() if opened:
                yield from ((name, part) for name in opened[-1])
            case str():
                loose += [(name, part) for name in section]


def _closing_cycles(edges: Mapping[str, Sequence[str]]) -> set[tuple[str, str]]:
    """The references to drop so that no statement rests on itself. `edges` is in the paper's order.

    A lemma's proof may name the theorem that it serves, so references up in rank, or forward, give way.
    """
    place = {name: (_RANK.get(_kind(name), 0), k) for k, name in enumerate(edges)}
    pairs = [(user, used) for user in edges for used in edges[user]]
    below = {name: {name} for name in edges}
    dropped = set()
    for user, used in sorted(pairs, key=lambda pair: place[pair[0]] < place[pair[1]]):
        if user in below[used]:
            dropped.add((user, used))
        elif used not in below[user]:
            for reached in below.values():
                if user in reached:
                    reached |= below[used]
    return dropped


def _displays(outline: Outline, texts: Sequence[str]) -> tuple[model.Display, ...]:
    names = (name for text in texts for name in PLACEHOLDER.findall(text))
    return tuple(outline.displays[name] for name in names if name in outline.displays)


def linked(outline: Outline) -> tuple[model.Statement, ...]:
    index = _Index([part for part in outline.parts if isinstance(part, Stated)])
    proofs: dict[str, list[str]] = {name: [] for name in index.statements}
    for name, text in _proof_texts(outline.parts, index):
        proofs[name].append(text)
    cited = {name: {each for text in texts for each in index.cited(text)} for name, texts in proofs.items()}
    for name, stated in index.statements.items():
        # "Lemma E.4 (Restatement of Lemma 4.5)" has a number of its own, and its proof is the original's.
        for other in index.cited(stated.title)[:1] if _AGAIN.search(stated.title) else ():
            summary, full = (name, other) if "informal" in stated.title.lower() else (other, name)
            cited[summary].add(full)
            cited[full].discard(summary)
    edges = {name: [each for each in cited if each in cited[name] and each != name] for name in cited}
    dropped = _closing_cycles(edges)
    return tuple(
        model.Statement(
            name,
            f"{stated.word} {stated.number}",
            index.printed(stated.title),
            uses=tuple(each for each in edges[name] if (name, each) not in dropped),
            cites=tuple(each for each in edges[name] if (name, each) in dropped),
            displays=_displays(outline, [stated.text]),
            proof_displays=_displays(outline, proofs[name]),
        )
        for name, stated in index.statements.items()
    )
