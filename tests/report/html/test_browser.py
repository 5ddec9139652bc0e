"""The page in Chromium, opened from a file."""

import json
import os
import shutil
from functools import cache

import pytest
from pages import AWKWARD, report_saying, toy_report, wide_report
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait

from theorycheck.report.html.page import render_html
from theorycheck.report.model import Piece, Report, to_json

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
DRIVER = shutil.which("chromedriver")
pytestmark = pytest.mark.skipif(not (CHROMIUM and DRIVER), reason="needs chromium and chromedriver on PATH")

FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
UNFOLD = "for (const fold of document.querySelectorAll('details')) fold.open = true"
OVERFLOW = "return document.documentElement.scrollWidth - document.documentElement.clientWidth"
LEAST_CONTRAST = """
const channels = (colour) => colour.match(/[\\d.]+/g).map(Number);
const linear = (c) => (c /= 255) <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4;
const light = ([r, g, b]) => 0.2126 * linear(r) + 0.7152 * linear(g) + 0.0722 * linear(b) + 0.05;
const behind = (element) => {
  const colour = channels(getComputedStyle(element).backgroundColor);
  return colour[3] === 0 ? behind(element.parentElement) : colour;
};
const pairs = [...document.querySelectorAll("body *:not(svg, svg *)")].map(
  (each) => [channels(getComputedStyle(each).color), behind(each)]);
for (const text of document.querySelectorAll(".graph text"))
  pairs.push([text, text.parentNode.querySelector("rect")].map((e) => channels(getComputedStyle(e).fill)));
return Math.min(...pairs.map(([a, b]) => Math.max(light(a) / light(b), light(b) / light(a))));
"""


@cache
def page_of(saved):
    return render_html(Report.model_validate_json(saved))


class Reader:
    def __init__(self, driver, folder):
        self.driver, self.folder = driver, folder

    def open(self, report, fragment="", *, width=1200, dark=False, media="", script=True):
        self.file = self.folder / "report.html"
        self.file.write_text(page_of(to_json(report)), encoding="utf-8")
        self.driver.get("about:blank")
        self.driver.get_log("performance")
        scheme = {"name": "prefers-color-scheme", "value": "dark" if dark else "light"}
        self.emulate("setEmulatedMedia", media=media, features=[scheme])
        self.emulate("setDeviceMetricsOverride", width=width, height=800, deviceScaleFactor=1, mobile=False)
        self.emulate("setScriptExecutionDisabled", value=not script)
        self.driver.get(self.file.as_uri() + fragment)

    def emulate(self, command, **options):
        self.driver.execute_cdp_cmd(f"Emulation.{command}", options)

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def find(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def click(self, selector):
        element = self.find(selector)
        self.run("arguments[0].scrollIntoView({block: 'center'})", element)
        element.click()

    def visible(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].filter(e => e.checkVisibility())"
        return self.run(f"{script}.map(e => e.id)", selector)

    def arrives_at(self, name):
        script = """const fold = document.getElementById(arguments[0]), {top} = fold.getBoundingClientRect();
            return fold.open && fold.checkVisibility() && top >= 0 && top < innerHeight"""
        return WebDriverWait(self.driver, 10, 0.05).until(lambda _: self.run(script, name))

    def requests(self):
        events = (json.loads(each["message"])["message"] for each in self.driver.get_log("performance"))
        return {e["params"]["request"]["url"] for e in events if e["method"] == "Network.requestWillBeSent"}


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    options = webdriver.ChromeOptions()
    options.binary_location = CHROMIUM
    as_root = hasattr(os, "geteuid") and os.geteuid() == 0
    for flag in [
        *FLAGS,
        f"--user-data-dir={tmp_path_factory.mktemp('profile')}",
        *["--no-sandbox"] * as_root,
    ]:
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    # Given the driver's path, selenium downloads nothing.
    with webdriver.Chrome(options, webdriver.ChromeService(DRIVER)) as driver:
        yield driver


@pytest.fixture
def reader(browser, tmp_path):
    """Whatever a test does, the page logs nothing and asks for nothing."""
    reader = Reader(browser, tmp_path)
    yield reader
    assert browser.get_log("browser") == []
    assert reader.requests() - {"data:,"} == {reader.file.as_uri()}


def test_the_filter_shows_the_checks_with_a_verdict_and_can_be_undone(reader):
    reader.open(toy_report())
    reader.click("[name=verdict][value=fail]")
    assert reader.visible(".check") == ["thm-1/doubled", "lem-2/small"]
    assert reader.visible(".claim") == ["thm-1", "lem-2"]
    assert reader.find("output").text == "Filtered: 2 of 7 checks."
    reader.click("[name=verdict][value='']")
    assert (reader.visible(".claim"), reader.visible(".check")) == (["thm-1", "lem-2", "lem-3"], [])


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("HALF mislaid", ["thm-1/doubled"]),
        ("x <= 1/2", ["lem-2/small"]),
        ("unloved", ["lem-3/positive"]),
        ("(.*", []),
    ],
)
def test_search_finds_every_word_in_notes_formulas_and_titles(reader, typed, found):
    reader.open(toy_report())
    reader.find("[name=search]").send_keys(typed, Keys.ENTER)
    assert reader.visible(".check") == found


def test_an_address_opens_the_folds_of_its_check(reader):
    reader.open(toy_report(), "#lem-2/small")
    assert reader.arrives_at("lem-2/small")
    assert reader.find(":target .permalink").get_attribute("href").endswith("#lem-2/small")


def test_a_link_clears_a_filter_that_hides_its_check_each_time(reader):
    reader.open(toy_report())
    for _ in range(2):
        reader.click("[name=verdict][value=fail]")
        assert "thm-1/bounded" not in reader.visible(".check")
        reader.click(".cards a[href='#thm-1/bounded']")
        assert reader.arrives_at("thm-1/bounded")
        assert reader.find("[name=verdict][value='']").is_selected()


def test_a_box_of_the_graph_leads_to_its_claim_by_mouse_and_by_keyboard(reader):
    reader.open(toy_report())
    reader.click(".graph a[href='#lem-2'] .name")
    assert reader.arrives_at("lem-2")
    reader.run("arguments[0].focus()", reader.find(".graph a[href='#lem-3']"))
    assert len(reader.visible(".edge.lit")) == 1
    webdriver.ActionChains(reader.driver).send_keys(Keys.ENTER).perform()
    assert reader.arrives_at("lem-3")
    webdriver.ActionChains(reader.driver).send_keys(Keys.TAB, Keys.ENTER).perform()
    assert reader.arrives_at("lem-3/positive")


def test_evidence_unfolds_without_a_script_and_no_dead_control_shows(reader):
    reader.open(toy_report(), script=False)
    check = "[id='thm-1/doubled']"
    assert not reader.find(".filter").is_displayed()
    reader.click("#thm-1 > summary")
    reader.click(f"{check} > summary")
    printed, repaired = (reader.find(f"{check} .beside > :nth-child({k})") for k in (1, 2))
    assert printed.text.startswith("As printed") and repaired.text.startswith("Repaired")
    assert printed.rect["y"] == repaired.rect["y"]
    assert reader.find(f"{check} math").rect["width"] > 0
    assert "witness" not in reader.find(check).text
    reader.click(f"{check} details > summary")
    assert "witness" in reader.find(check).text


def test_pictures_keep_their_colours_under_the_policy(reader):
    reader.open(toy_report(), "#lem-2/small")
    strokes = (
        "return [...document.querySelectorAll(':target figure use')].map(e => getComputedStyle(e).stroke)"
    )
    assert "rgb(213, 94, 0)" in reader.run(strokes)


def test_all_checks_unfold_and_fold_at_once(reader):
    reader.open(toy_report())
    reader.click("[name=unfold]")
    assert len(reader.visible(".check > .body")) == 7
    reader.click("[name=fold]")
    assert reader.visible(".check") == []


def test_a_phone_never_scrolls_the_page_sideways(reader):
    reader.open(wide_report(), width=360)
    reader.run(UNFOLD)
    assert reader.run(OVERFLOW) == 0


def test_print_opens_every_fold_and_cuts_nothing(reader):
    # A4 within the margins. With no script, the style sheet has to open the folds.
    reader.open(wide_report(), width=680, media="print", script=False)
    assert len(reader.visible(".check pre.searched")) == len(list(wide_report().checks()))
    assert reader.run(OVERFLOW) == 0
    cut = "return [...document.querySelectorAll('.scroll')].filter(e => e.scrollWidth > e.clientWidth + 1)"
    assert reader.run(f"{cut}.map(e => e.closest('[id]').id)") == []


def test_printing_leaves_the_folds_as_they_were(reader):
    reader.open(toy_report(), "#lem-2")
    shut = "document.querySelector('details:not([open])')"
    reader.run(f"addEventListener('beforeprint', () => window.shut = {shut})")
    reader.driver.print_page()
    assert reader.run("return window.shut === null")
    assert reader.visible("details[open]") == ["lem-2"]


@pytest.mark.parametrize("dark", [False, True])
def test_text_has_contrast_in_both_schemes(reader, dark):
    reader.open(toy_report(), dark=dark)
    reader.run(UNFOLD)
    red = reader.run("return Number(getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0])")
    assert (red < 128) == dark
    assert reader.run(LEAST_CONTRAST) >= 4.5


def test_awkward_text_is_shown_as_written_and_its_links_work(reader):
    text = "\n".join([*AWKWARD, "w" * 200])
    report = report_saying(text)
    reader.open(report, width=360)
    reader.click("tbody a")
    assert reader.arrives_at(reader.find("tbody a").get_dom_attribute("href")[1:])
    reader.run(UNFOLD)
    for selector in ("h1", ".claim h3", ".check p.searched", ".formula"):
        assert text in reader.run("return arguments[0].innerText", reader.find(selector)), selector
    assert reader.run("return [document.scripts.length, document.images.length]") == [1, 0]
    assert reader.run(OVERFLOW) == 0


def test_a_phone_shows_the_top_of_the_graph_without_scrolling_it(reader):
    reader.open(wide_report(), width=360)
    box = reader.find(".graph a[href='#thm-1'] rect").rect
    assert 0 <= box["x"] <= 360 - box["width"]


def test_a_finding_says_its_title_once_and_no_column_of_claims_is_empty(reader):
    reader.open(toy_report())
    reader.run(UNFOLD)
    finding = reader.find("[id='finding:thm-1/doubled']")
    title = finding.find_element(By.TAG_NAME, "summary").text.rpartition(". ")[2]
    assert finding.text.count(title) == 1
    reader.open(report_saying("A claim with no displayed lines"))
    assert "its lines" not in reader.find("[id='page:claims']").text


@pytest.mark.parametrize("width", [360, 1200])
def test_no_piece_of_a_formula_runs_out_of_its_box_and_under_the_next(reader, width):
    report = toy_report().model_copy(deep=True)
    check = next(each for each in report.checks() if each.id == "lem-2/small")
    clauses = ["a = 1", r"t_{e} = 4 \tau + T_{1}", r"c_{2} = \log \left(\frac{1 - p}{p}\right)"]
    pieces = [[Piece(text="; ", math=False), Piece(text=each, math=True)] for each in clauses]
    check.typeset[:] = [[piece for pair in pieces for piece in pair][1:]]
    reader.open(report, "#lem-2/small", width=width)
    spills = """const right = (e) => e.getBoundingClientRect().right;
        const pieces = [...document.querySelectorAll(':target .formula math')];
        return pieces.map(e => right(e.lastElementChild) - right(e))"""
    assert reader.run(spills) == pytest.approx([0] * len(clauses), abs=2)
