"""Reading Markdown. Code and comments state nothing."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.token import Token

from theorycheck.paper.lines import Line, outline_of_lines
from theorycheck.paper.model import Outline

_FRONT_MATTER = re.compile(r"\A---\n(\w+:.*?)\n(?:---|\.\.\.)\n", re.DOTALL)


def _lines(inline: Token, level: int) -> Iterator[Line]:
    text, bold = "", bool(level)
    for child in inline.children or ():
        if child.type in ("softbreak", "hardbreak"):
            yield Line(" ".join(text.split()), bold or None, level)
            text, bold = "", False
        elif child.type == "strong_open" and not text:
            bold = True
        elif child.type in ("text", "code_inline"):
            text += child.content
    yield Line(" ".join(text.split()), bold or None, level)


def outline_of_markdown(source: str) -> Outline:
    front = _FRONT_MATTER.match(source)
    titles = re.findall(r"(?m)^title: *[\"']?(.*?)[\"']? *$", front[1]) if front else []
    tokens = MarkdownIt("commonmark").enable("table").parse(_FRONT_MATTER.sub("", source))
    lines: list[Line] = []
    for before, token in zip([None, *tokens], tokens, strict=False):
        if token.type == "html_block":
            text = re.sub(r"(?s)<!--.*?(?:-->|\Z)|<[^<>]*>", "", token.content)
            lines += [*(Line(line.strip()) for line in text.splitlines()), Line("")]
        elif token.type == "inline" and before and before.tag not in ("td", "th"):
            level = int(before.tag[1]) if before.type == "heading_open" else 0
            lines += [*_lines(token, level), Line("")]
    titles += [line.text for line in lines[:1] if line.level]
    return outline_of_lines(lines, titles[0] if titles else "")
