"""Following a LaTeX document through its sections, statements and proofs."""

import logging
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from pylatexenc.latex2text import LatexNodes2Text

from theorycheck.errors import InputError
from theorycheck.paper.characters import normalised
from theorycheck.paper.latex.counters import SECTIONS, Counters
from theorycheck.paper.latex.displays import ENVIRONMENT, Displays
from theorycheck.paper.latex.macros import Expander
from theorycheck.paper.latex.sources import included
from theorycheck.paper.latex.styles import predefined
from theorycheck.paper.latex.tokens import TexStream, Token, spelt, tokenised
from theorycheck.paper.model import EndOfProof, Outline, Part, SectionStart, StartOfProof, Stated
from theorycheck.paper.names import LABEL, MENTION, NUMBER, WORD, kind_of, labelled

_PROOF = re.compile(r"(?i).*proof.*|pf")
_OWNS_LABELS = re.compile(
    r"equation|align|flalign|gather|multline|eqnarray|subequations|figure|table|algorithm"
)
_REFERENCES = ("ref", "eqref", "cref", "Cref", "autoref", "Autoref", "vref", "thref", "labelcref", "zcref")
_CITATIONS = ("cite", "citep", "citet", "citealp", "citealt", "Citet", "parencite", "textcite", "autocite")
_STYLING = re.compile(r"[{}$]|\\(?:text..|emph|bf|it|em|sc|bfseries|itshape|noindent|underline|\w+skip)\b")
_OF = re.compile(rf"\W*(?:Proof )?(?:of|for)\s+{MENTION}")
_TYPED_PROOF = re.compile(rf"(?m)^ *Proof( of\s+{MENTION})? ?[.:]")
_log = logging.getLogger("theorycheck")


def _plain(latex: str) -> str:
    kept = re.split(f"({LABEL})", latex)
    masked = "⟦⟧".join(kept[::2]).replace(r"\\", " ")
    with suppress(Exception):  # pylatexenc fails on a command that lacks its arguments; the source will do.
        masked = LatexNodes2Text().latex_to_text(masked) if re.search(r"[\\${~`-]", masked) else masked
    labels = iter(kept[1::2])
    return " ".join(normalised(re.sub("⟦⟧", lambda _: next(labels, ""), masked)).split())


def _with_typed_proofs(prose: str) -> Iterator[Part]:
    """Those that begin with the word "Proof" in place of an environment."""
    starts = list(_TYPED_PROOF.finditer(prose))
    ends = [*(start.start() for start in starts), len(prose)]
    yield prose[: ends[0]]
    for start, end in zip(starts, ends[1:], strict=True):
        text = re.split(r"\\(?:qed|QED|blacksquare|square|Box|BlackBox)\b", prose[start.end() : end])[0]
        yield from (StartOfProof(start[1] or ""), text, EndOfProof())


class _Document:
    def __init__(self, path: Path) -> None:
        self.title = ""
        self.parts: list[Part] = []
        self._path = path
        self._prose: list[str] = []
        self._open: list[tuple[str, Stated | StartOfProof | None]] = []
        self._loaded: set[str] = set()
        self._restatable: set[str] = set()
        self._tex = Expander()
        self._counters = Counters(self._tex)
        self.displays = Displays(self._tex, path)
        declaring = (r"\newtheorem", r"\spnewtheorem", r"\newmdtheoremenv", r"\newtheoremrep")
        loading = (r"\documentclass", r"\LoadClass", r"\usepackage", r"\RequirePackage")
        self._tex.commands |= {
            **{f"\\{name}": self._section for name in SECTIONS},
            **{f"\\{name}": self._reference for name in (*_REFERENCES, "crefrange", "Crefrange")},
            **{f"\\{name}": self._citation for name in _CITATIONS},
            **dict.fromkeys(declaring, self._newtheorem),
            **dict.fromkeys((r"\input", r"\include", r"\subfile", r"\import", r"\subimport"), self._input),
            **dict.fromkeys(loading, self._style),
            **dict.fromkeys((r"\title", r"\icmltitle", r"\aistatstitle"), self._title),
            **dict.fromkeys((r"\appendix", r"\appendices"), self._appendix),
            **dict.fromkeys((r"\thanks", r"\todo"), self._ignore),
            **dict.fromkeys(("~", "\\ ", r"\,"), lambda *_: " "),
            r"\texorpdfstring": lambda stream, _: stream.push([stream.argument(), stream.argument()][0]),
            r"\declaretheorem": self._declaretheorem,
            r"\endinput": self._endinput,
            r"\label": self._label,
            r"\begin": self._begin,
            r"\end": self._end,
        }

    def read(self, tokens: list[Token]) -> None:
        stream = TexStream(tokens)
        for token in self._tex.expanded(stream):
            self._prose.append(self.displays.opened_by(stream, token))
            self._prose.append(self._tex.obey(stream, token))
        self._add("")

    def _innermost(self) -> Stated | StartOfProof | None:
        return next((part for _, part in reversed(self._open) if part), None)

    def _add(self, part: Part) -> None:
        prose, self._prose = _STYLING.sub("", "".join(self._prose)), []
        if isinstance(inside := self._innermost(), Stated):
            inside.text += prose
        elif inside and self.parts[-1] is inside and not inside.heading and (late := _OF.match(prose)):
            self.parts[-1:] = [StartOfProof(late[0]), prose]
        else:
            self.parts += [prose] if inside else _with_typed_proofs(prose)
        self.parts.append(part)

    def _text(self, tokens: list[Token] | None) -> str:
        return _plain(self._tex.text(tokens))

    def _ignore(self, stream: TexStream, _: Token) -> None:
        stream.option()
        stream.argument()

    def _title(self, stream: TexStream, _: Token) -> None:
        stream.option()
        self.title = self._text(stream.argument())

    def _input(self, stream: TexStream, token: Token) -> None:
        braced, name = stream.peek().text == "{", self._tex.text(stream.argument())
        while not braced and (rest := stream.pop().text).strip():
            name += rest
        if token.text.endswith("import"):
            name = f"{name or '.'}/{self._tex.text(stream.argument())}"
        stream.push(included(name.strip('"'), self._path, token.origin))

    def _endinput(self, stream: TexStream, token: Token) -> None:
        while all(self._tex.branches) and stream.peek().origin[: len(token.origin)] == token.origin:
            stream.pop()

    def _style(self, stream: TexStream, token: Token) -> None:
        options, suffix = spelt(stream.option()), ".cls" if "class" in token.text.lower() else ".sty"
        for name in spelt(stream.argument()).replace(",", " ").split():
            if name + suffix not in self._loaded:
                self._loaded.add(name + suffix)
                known = predefined(name.rpartition("/")[2], options)
                found = included(name + suffix, self._path, token.origin, needed=False) if not known else []
                # A style is run apart, so that what is not understood in it cannot swallow the paper.
                branches, self._tex.branches = self._tex.branches, []
                with suppress(InputError):
                    self._tex.text(found or tokenised(known))
                self._tex.branches = branches

    def _section(self, stream: TexStream, token: Token) -> None:
        name, starred = token.text[1:], stream.take("*")
        stream.option()
        if not starred and SECTIONS.index(name) <= self._counters.values["secnumdepth"]:
            self._counters.step(name)
        self._add(SectionStart(self._text(stream.argument()), SECTIONS.index(name) + 1))

    def _appendix(self, *_: object) -> None:
        self._counters.restart("chapter" if self._counters.values["chapter"] else "section", "Alph")

    def _reference(self, stream: TexStream, token: Token) -> str:
        stream.take("*")
        if token.text.endswith("range"):
            return "–".join(labelled(self._tex.text(stream.argument())) for _ in range(2))
        return ", ".join(map(labelled, self._tex.text(stream.argument()).split(",")))

    def _citation(self, stream: TexStream, _: Token) -> str:
        """Without the note, which speaks of the other paper's statements."""
        stream.take("*")
        stream.option()
        stream.option()
        return f"[{spelt(stream.argument())}]"

    def _label(self, stream: TexStream, _: Token) -> None:
        stream.option()
        label = labelled(self._tex.text(stream.argument()))
        for name, part in reversed(self._open):
            if isinstance(part, Stated):
                part.labels.append(label)
            if part or _OWNS_LABELS.match(name):
                return

    def _declare(self, name: str, word: list[Token], counter: str | None, within: str = "") -> None:
        if within or (counter == name and rf"\the{name}" not in self._tex.macros):
            self._counters.declare(name, within)
        if counter in ("equation", "figure", "table"):
            _log.warning(
                "%r shares the %s counter, which is not followed: its numbers may be wrong", name, counter
            )
        self._counters.in_use.add(counter or "")
        self._tex.commands[f"\\{name}"] = partial(self._state, word, counter)

    def _newtheorem(self, stream: TexStream, token: Token) -> None:
        starred = stream.take("*")
        stream.option()
        name, shared, word = spelt(stream.argument()), spelt(stream.option()), stream.argument()
        self._declare(name, word, None if starred else shared or name, spelt(stream.option()))
        if token.text == r"\newtheoremrep":
            self._declare(f"{name}rep", word, shared or name)

    def _declaretheorem(self, stream: TexStream, _: Token) -> None:
        before, names, after = spelt(stream.option()), spelt(stream.argument()), spelt(stream.option())
        keys = dict(re.findall(r"(\w+)\s*=\s*(\{[^{}]*\}|[^,]*)", f"{before},{after}"))

        def value(*synonyms: str) -> str:
            return next((keys[key].strip("{} \n") for key in synonyms if key in keys), "")

        for name in names.replace(",", " ").split():
            counter = value("sibling", "numberlike", "sharenumber", "sharecounter") or name
            word = tokenised(value("name", "title", "heading") or name.capitalize())
            within = value("parent", "numberwithin", "within")
            self._declare(name, word, None if value("numbered") == "no" else counter, within)

    def _state(self, word: list[Token], counter: str | None, stream: TexStream, token: Token) -> None:
        name, number = self._text(word), ""
        if counter:
            self._counters.step(counter)
            number = _plain(self._counters.printed(counter)).replace(" ", "").strip("().")
        elif fixed := re.fullmatch(rf"(.*{WORD}) ?({NUMBER}|{LABEL}).*|()({LABEL})", name):
            name, number = fixed[1] or "", fixed[2] or fixed[4]
        stated = Stated(name, number)
        self._enter(token.text[1:], stated)
        title = self._text(stream.option())
        keyed = re.search(r"(?:^|, ?)(?:name|note) ?= ?(.*?)(?:, ?\w+ ?=|$)", title)
        stated.title = keyed[1] if keyed else "" if re.match(r"(label|restate) ?=", title) else title
        stated.labels += map(labelled, re.findall(r"\blabel ?= ?([^,]+)", title))
        if kind_of(name) and not all(self._tex.branches):
            _log.warning(
                "%r is under a condition that was not decided; numbers may be wrong", f"{name} {number}"
            )

    def _enter(self, name: str, part: Stated | StartOfProof) -> None:
        self._add(part)
        # A command that opens a statement from within another environment ends with that environment.
        if self._open and not self._open[-1][1] and self._open[-1][0] != "document":
            self._open[-1] = (self._open[-1][0], part)

    def _restate(self, name: str, source: list[Token], stream: TexStream, token: Token) -> None:
        if stream.take("*") or name in self._restatable:
            self._add(Stated("", labelled(name)))
        else:
            self._restatable.add(name)
            stream.push(source)

    def _begin_restatable(self, environment: str, stream: TexStream, token: Token) -> None:
        title, inner, name = stream.option(), spelt(stream.argument()), f"\\{spelt(stream.argument())}"
        body = stream.environment(environment)
        source = [*tokenised(rf"\begin{{{inner}}}[{{"), *(title or []), *tokenised("}]"), *body]
        source += tokenised(rf"\label{{restated {name[1:]}}}\end{{{inner}}}")
        self._tex.commands[name] = partial(self._restate, f"restated {name[1:]}", source)
        stream.push([Token(name), Token("*" if environment.endswith("*") else "")])

    def _begin(self, stream: TexStream, token: Token) -> None:
        name = self._tex.text(stream.argument())
        command = token._replace(text=f"\\{name}")
        if name.startswith("restatable"):
            return self._begin_restatable(name, stream, token)
        self._open.append((name, None))
        self._tex.open_group()
        if ENVIRONMENT.fullmatch(name):
            if name.startswith("alignat"):
                stream.argument()  # the number of columns
            self._prose.append(self.displays.record(stream, token))
        if name == "document":
            self._tex.branches.clear()
        elif _PROOF.fullmatch(name):
            macro = self._tex.macros.get(command.text)
            needs_argument = macro and macro.arguments and macro.default is None
            given = stream.option() or (stream.argument() if needs_argument else [])
            self._enter(name, StartOfProof(self._text(given)))
        elif name.startswith("rep") and f"\\{name[3:]}" in self._tex.commands:
            self._enter(name, Stated("", labelled(spelt(stream.argument()))))
        elif command.text in self._tex.commands or command.text in self._tex.macros:
            stream.push([command])
        elif re.fullmatch(rf"{WORD}\*?", name):
            word, numbered = name.rstrip("*").capitalize(), not name.endswith("*")
            if numbered:
                _log.warning("found no definition of the environment %r; its numbers are a guess", name)
            self._declare(name, tokenised(word), name if numbered else None)
            stream.push([command])
        return None

    def _end(self, stream: TexStream, token: Token) -> None:
        name = self._tex.text(stream.argument())
        ending = Token(f"\\end{name}", token.origin)
        if ending.text in self._tex.macros and ending.text not in token.origin and not _PROOF.fullmatch(name):
            stream.push([ending, *tokenised(rf"\end{{{name}}}", (*token.origin, ending.text))])
            return
        while any(name == each for each, _ in self._open):
            if part := self._open[-1][1]:
                self._add(EndOfProof() if isinstance(part, StartOfProof) else "")
            self._tex.close_group()
            if self._open.pop()[0] == name:
                break
        while name == "document" and not self._open and stream:
            stream.pop()


def outline_of_latex(source: str, path: Path) -> Outline:
    document = _Document(path)
    try:
        document.read(tokenised(source, (str(path.resolve()),)))
    except RecursionError:
        raise InputError(f"the commands of {path} nest too deeply to read") from None
    return Outline(re.sub(LABEL, "?", document.title), document.parts, document.displays.found)
