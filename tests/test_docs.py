"""The docs' examples give what the docs say, and their links lead somewhere.

A page's blocks run in order, in one folder and one namespace. A `python` block that starts with a path in a
comment is written there. Any other is run, and prints the `text` block after it. In a `console` block each
command prints what follows it, where `...` stands for anything.
"""

import doctest
import re
import shlex
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

from theorycheck.cli.main import main

ROOT = Path(__file__).parents[1]
DOCS = sorted((ROOT / "docs").glob("*.md"))
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", ROOT / "CHANGELOG.md", *DOCS]
FILE = re.compile(r"# (\S+\.py)(, continued)?\n")


def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def blocks(page):
    return [(each.info, each.content) for each in tokens(page) if each.type == "fence"]


def has_examples(page):
    return any(language in ("python", "console") for language, _ in blocks(page))


def assert_prints(wanted, printed):
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    assert doctest.OutputChecker().check_output(wanted, printed, flags), f"{wanted}\nis not\n\n{printed}"


def write(code, path, continued):
    """A continuation replaces the file from its own first statement on."""
    kept = Path(path).read_text().partition(code.splitlines()[1])[0] if continued else ""
    Path(path).write_text(kept + code)


@pytest.mark.parametrize("page", [page for page in DOCS if has_examples(page)], ids=lambda page: page.name)
def test_the_examples_print_what_the_page_says(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")
    namespace, found = {}, blocks(page)
    for (language, code), (following, output) in zip(found, [*found[1:], ("", "")], strict=True):
        if language == "console":
            for command, wanted in re.findall(r"^\$ theorycheck (.*)\n((?:[^$].*\n|\n)*)", code, re.M):
                assert main(shlex.split(command)) != 3
                out, err = capsys.readouterr()
                assert_prints(wanted, err if wanted.startswith("error:") else out)
                assert ("error:" in err) == wanted.startswith("error:"), err
        elif language == "python" and (file := FILE.match(code)):
            write(code, *file.groups())
        elif language == "python":
            exec(code, namespace)
            assert_prints(output if following == "text" else "", capsys.readouterr().out)


def anchors(page):
    """As GitHub makes them from headings, and those that are written out."""
    found = tokens(page)
    titles = [found[k + 1].content for k, each in enumerate(found) if each.type == "heading_open"]
    written = re.findall(r'<a id="([^"]+)"', page.read_text(encoding="utf-8"))
    return {re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles} | set(written)


def links(page):
    """Each relative link, as a file and an anchor."""
    inline = [child for each in tokens(page) for child in each.children or ()]
    addresses = [urlsplit(x) for each in inline if (x := each.attrGet("href") or each.attrGet("src"))]
    return [
        ((page.parent / unquote(each.path)).resolve() if each.path else page, each.fragment)
        for each in addresses
        if not each.scheme
    ]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_relative_link_and_anchor_resolves(page):
    broken = [
        f"{file}#{anchor}"
        for file, anchor in links(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]
    assert not broken


def test_the_readme_links_every_page():
    assert {page.resolve() for page in DOCS} <= {file for file, _ in links(ROOT / "README.md")}
