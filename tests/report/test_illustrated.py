import json
import math
from dataclasses import replace
from urllib.parse import unquote
from xml.etree import ElementTree

from markdown_it import MarkdownIt
from pages import toy_report
from toys import setting, suite_of, x

from theorycheck import Claim, Probe, read_report, write_markdown
from theorycheck.cli.main import main
from theorycheck.report.illustrated import illustrated_files
from theorycheck.report.model import to_json
from theorycheck.report.pictures.plates import paint_all, pictures_in

AWKWARD = "costs $5 or $\\frac{ [x](y) <b> 定理"


def images(markdown):
    tokens = [child for token in MarkdownIt().parse(markdown) for child in token.children or ()]
    return {
        unquote(token.attrs["src"]): "".join(part.content for part in token.children)
        for token in tokens
        if token.type == "image"
    }


def test_figures_are_linked_where_they_are_written_and_redraw_to_the_same_bytes(
    tmp_path, monkeypatch, capsys
):
    loaded = suite_of(
        Claim(
            "thm", "", statement=[Probe("c", x.at(0) <= 2, on=setting(lambda **_: {"x": 1}), where=AWKWARD)]
        )
    )
    monkeypatch.setattr("theorycheck.auditing.suite.loading.load_suite", lambda name: loaded)
    assert main(["check", "--jobs", "1", "--save", str(tmp_path)]) == 0
    ((link, text),) = images((tmp_path / "report.md").read_text(encoding="utf-8")).items()
    assert text.startswith(f"thm/c: {AWKWARD} [pass]. Each run")
    assert ElementTree.parse(tmp_path / link).findtext("{*}title") == f"thm/c: {AWKWARD} [pass]"

    again = tmp_path / "elsewhere" / "my (new) report.md"
    write_markdown(read_report(tmp_path / "report.json"), again)
    (redrawn,) = images(again.read_text(encoding="utf-8"))
    assert (again.parent / redrawn).read_bytes() == (tmp_path / link).read_bytes()

    capsys.readouterr()
    assert main(["report", "--jobs", "1"]) == 0
    assert not images(capsys.readouterr().out)
    (tmp_path / "blocked-figures").touch()
    assert main(["report", "-o", str(tmp_path / "blocked.md")]) == 2
    assert "not a folder" in capsys.readouterr().err


def test_each_picture_of_a_check_has_a_file_and_its_marks_in_its_title(tmp_path):
    claim = toy_report().claims[2]
    (check,) = claim.checks
    pictures = [replace(check.account.pictures[0], marks=["reduced run"] * k) for k in range(3)]
    check = check.model_copy(update={"account": replace(check.account, pictures=pictures)})
    report = toy_report().model_copy(update={"claims": [claim.model_copy(update={"checks": [check]})]})
    files = illustrated_files(report, tmp_path / "a.md", paint=lambda shown, *_: [x.title for x in shown])
    assert {file.stem: title for file, title in files.items() if file.suffix == ".svg"} == {
        "lem-3": "lem-3/positive [pass]",
        "lem-3-positive": "lem-3/positive [pass] (reduced run)",
        "lem-3-positive-2": "lem-3/positive [pass] (reduced run; reduced run)",
    }


def test_several_processes_paint_what_one_does(monkeypatch):
    plates = [each for its in pictures_in(toy_report()).values() for each in its][:2]
    alone = paint_all(plates, "pdf", captioned=False)
    monkeypatch.setattr("theorycheck.report.pictures.plates._WORTH_A_PROCESS", 1)
    monkeypatch.setattr("loky.cpu_count", lambda: 2)
    assert paint_all(plates, "pdf", captioned=False) == alone
    assert len(set(alone)) == 2


def test_a_list_of_numbers_takes_one_line_of_json_and_text_is_left_alone():
    data = {"numbers": [1, -2.5e-9, math.nan], "text": ["[\n 1,\n 2\n]", "a  b"]}
    text = to_json(data)
    assert '[1, -2.5e-09, "nan"]' in text
    assert json.loads(text)["text"] == data["text"]
