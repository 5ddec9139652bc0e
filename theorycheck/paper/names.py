"""How papers name their statements, and the mentions of them in prose."""

import re
from collections.abc import Iterator

_STATEMENTS = {
    "thm": ("Theorem", r"theorems?|thms?\.?"),
    "lem": ("Lemma", r"lemmata|lemmas?|lems?\.?"),
    "prop": ("Proposition", r"propositions?|props?\.?"),
    "cor": ("Corollary", r"corollary|corollaries|cors?\.?"),
    "asm": ("Assumption", r"assumptions?|assump\.|asms?\.?"),
    "def": ("Definition", r"definitions?|defn?s?\.?"),
    "cond": ("Condition", r"conditions?"),
    "claim": ("Claim", r"claims?"),
    "fact": ("Fact", r"facts?"),
    "conj": ("Conjecture", r"conjectures?"),
}
_SPELLINGS = {kind: spellings for kind, (_, spellings) in _STATEMENTS.items()}
KINDS = tuple(_STATEMENTS)
"""The first part of a statement's id. Remarks and examples assert nothing that a proof rests on."""
FULL_WORDS = {kind: word for kind, (word, _) in _STATEMENTS.items()} | {
    "rem": "Remark",
    "sec": "Section",
    "app": "Appendix",
    "alg": "Algorithm",
    "fig": "Figure",
    "tab": "Table",
    "eq": "Eq",
}
"""What the first part of a claim's id stands for. A claim need not be a statement."""
WORD = rf"\b(?i:{'|'.join(_SPELLINGS.values())})(?![A-Za-z])"
NUMBER = r"(?>(?:[A-Z]{1,2}[.-]?|[IVX]+\.)?\d+(?:\.\d+)*(?:[a-z]\b)?['′]*|[IVX]+\b|[A-Z]\b)"
LABEL = r"⟦[^⟦⟧]*⟧"

_ITEM = rf"({LABEL}|{NUMBER}(?! ?[+−=<>≤≥/*^]))(?: ?\((?:[ivx]+|[a-z\d])\))?"
_JOIN = r" ?(, and|, or|,|and|or|&|to|through|[-–—]+) ?"
MENTION = rf"(?:({WORD}) ?|(?=⟦))({_ITEM}(?:{_JOIN}{_ITEM})*)"
_AUTHORS = r"[A-Z][\w'-]+(?: et al\b|(?: (?:and|&) [A-Z][\w'-]+)?,? [(\[]?(?:19|20)\d\d)"
_SOURCE_AFTER = re.compile(
    rf",? (?:of|in|from) (?:\[|\(?{_AUTHORS}|\(?[a-z]+\d{{4}}[a-z]"
    r"|(?:their|that|the same|the original) (?:paper|work|book))"
)
_SOURCE_BEFORE = re.compile(r"(?:\[\w*\+?\d+[a-z]?, |\b(?:19|20)\d\d[a-z]?[)\]]?, |\b[Tt]heir |[\])]['’]s )$")


def labelled(label: str) -> str:
    """How a LaTeX label stands in prose."""
    return f"⟦{label.strip()}⟧"


def kind_of(name: str) -> str | None:
    """Of "Lemma" or "Key Lemma"."""
    words = re.findall(WORD, name)
    return next((k for w in words[-1:] for k in KINDS if re.fullmatch(_SPELLINGS[k], w, re.I)), None)


def id_of(kind: str, number: str) -> str:
    primed = re.sub(r"['′’]", "-prime", number.lower()).replace("*", "-star")
    return f"{kind}-{re.sub(r'[^a-z0-9.]+', '-', primed).strip('.-')}"


def references(prose: str) -> Iterator[tuple[str, bool]]:
    """Ids and labels, each with whether it ends a range. "Lemma 3 of [12]" is another paper's."""
    prose = " ".join(re.sub(r"(?<=[a-z])-\n(?=[a-z])", "", prose).split())
    for mention in re.finditer(MENTION, prose):
        word, before = mention[1] or "", prose[max(mention.start() - 20, 0) : mention.start()]
        foreign = _SOURCE_AFTER.match(prose, mention.end()) or _SOURCE_BEFORE.search(before)
        plural = word.lower().rstrip(".").endswith(("s", "ta"))
        for join, item in re.findall(rf"(?:^|{_JOIN}){_ITEM}", mention[2]):
            ends_range = join.startswith(("-", "–", "—", "through")) or (join == "to" and plural)
            if item.startswith("⟦"):
                yield item, ends_range
            elif not plural and (join == "to" or (join == "," and "." not in item)):
                break  # "By Lemma 2, 3 of the terms vanish."
            elif (kind := kind_of(word)) and not foreign:
                yield id_of(kind, item), ends_range
