import io
import math
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path
from PIL import Image

from theorycheck.account.picture import ACROSS, Chart, HeatMap, Marks, Picture, Tile
from theorycheck.report.pictures.painting import paint

pytestmark = pytest.mark.filterwarnings("error")

AWKWARD = "$a_1$ <b>&'\" 定"
BLUE, VERMILION = "#0072b2", "#d55e00"


def picture(text="plain"):
    chart = Chart(text, text, text, [Marks(text, (1, 2, 3), (1, 2, 4), form="dots")])
    heat_map = HeatMap(text, "a", "b", ["1", "2"], ["3"], text, [[Tile(1, 0.1), Tile(math.nan, math.nan)]])
    return Picture(text, [text], [[chart, heat_map]])


def drawn(*series, **options):
    return ElementTree.fromstring(paint(Picture("", [], [[Chart("", "", "", series, **options)]]), "svg"))


def dots(ys, form="dots"):
    return Marks("", range(len(ys)), ys, form=form)


def heights(root, colour=BLUE):
    """Of the marks, less the one in the legend."""
    return [float(each.get("y")) for each in root.findall(".//{*}use") if each.get("stroke") == colour][:-1]


def y_ticks(root):
    """A label's baseline is about 4 below its tick."""
    labels = (each for each in root.findall(".//{*}text") if each.get("text-anchor") == "end")
    return {float(x.text.replace("−", "-").replace(",", "")): float(x.get("y")) - 4.2 for x in labels}


def test_text_stays_text_and_nothing_can_clash_or_be_blocked_in_a_page():
    one, other = (ElementTree.fromstring(paint(picture(AWKWARD), "svg", title)) for title in (AWKWARD, "b"))
    tags = {each.tag.partition("}")[2] for each in one.iter()}
    assert tags <= {"svg", "title", "desc", "defs", "g", "path", "use", "text"}
    assert not {"class", "style", "clip-path"} & {name for each in one.iter() for name in each.attrib}
    assert [each.text for each in one.iter()].count(AWKWARD) == 10
    ids, others = ({each.get("id") for each in root.iter()} - {None} for root in (one, other))
    assert {each.get("href")[1:] for each in one.findall(".//{*}use")} <= ids - others


def test_letters_that_xml_forbids_are_spelt_out():
    root = ElementTree.fromstring(paint(picture("a\x00\uffffb"), "svg", "\ud800"))
    assert (root.findtext("{*}title"), root.findtext("{*}desc")) == (r"\ud800", r"a\x00\uffffb")


def test_a_page_can_set_the_title_and_caption_itself():
    whole, bare = (paint(picture(), "svg", "plain", captioned=each) for each in (True, False))
    assert whole.count(b">plain</text>") - bare.count(b">plain</text>") == 2
    assert b"<title>plain</title>" in bare


@pytest.mark.parametrize("form", ["svg", "png", "pdf"])
def test_the_bytes_depend_on_no_date_and_no_style_of_the_users(form, monkeypatch):
    first = paint(picture(), form)
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1000")
    with matplotlib.rc_context({"axes.facecolor": "black", "text.usetex": True}):
        assert paint(picture(), form) == first


@pytest.mark.parametrize(
    ("y_scale", "ys"), [("linear", (0, 1, 4)), ("log", (1, 10, 1e3)), ("signed log", (-10, 0, 1))]
)
def test_a_value_is_drawn_level_with_its_tick(y_scale, ys):
    root = drawn(dots(ys), y_scale=y_scale)
    assert heights(root) == pytest.approx([y_ticks(root)[y] for y in ys], abs=0.5)


@pytest.mark.parametrize(
    "ys", [(0, 0), (1, 1 + 1e-9), (-3e-15, 2e-15), (5e-324, 1e308), (0.24, 0.51), (7, 7)]
)
@pytest.mark.parametrize("y_scale", ["linear", "log"])
def test_an_axis_has_a_few_ticks_that_differ(y_scale, ys):
    root = drawn(dots(ys), y_scale=y_scale)
    assert 2 <= len(y_ticks(root)) == sum(each.get("text-anchor") == "end" for each in root.iter()) <= 9


@pytest.mark.parametrize(("y_scale", "ys"), [("linear", (0.3, 0.1 + 0.2 + 1e-13)), ("log", (100, 101))])
def test_noise_is_not_drawn_as_a_slope(y_scale, ys):
    low, high = heights(drawn(dots(ys), y_scale=y_scale))
    assert abs(high - low) < 3


def test_the_smallest_violation_is_drawn_clear_of_no_margin():
    root = drawn(dots([-(10.0**-k) for k in range(13)], "crosses"), y_scale="signed log")
    assert min(heights(root, VERMILION)) - y_ticks(root)[0] > 19


def test_outcomes_differ_in_shape_and_not_only_in_colour():
    root = drawn(*(Marks(form, [k], [k], form=form) for k, form in enumerate(["dots", "rings", "crosses"])))
    shapes = {f"#{each.get('id')}": each.get("d") for each in root.iter()}
    marks = [each for each in root.findall(".//{*}use") if each.get("stroke") in (BLUE, VERMILION)]
    assert len({(shapes[each.get("href")], each.get("fill") == "#ffffff") for each in marks}) == 3


def test_an_endless_shade_reaches_the_edge_and_a_missing_value_is_left_out():
    shade = Marks("false", ACROSS, (), low=(2, 2), high=(math.inf, math.inf), form="shade")
    root = drawn(dots([0, math.nan, math.inf, 4]), shade)
    ticks = y_ticks(root)
    assert heights(root) == pytest.approx([ticks[0], ticks[4]], abs=0.5)
    image = Image.open(io.BytesIO(paint(Picture("", [], [[Chart("", "", "", [dots([0, 4]), shade])]]))))
    zoom = image.width / float(root.get("width"))
    shaded = [image.getpixel((image.width // 2, int(zoom * (ticks[y] - 4))))[2] < 250 for y in (1, 2, 4)]
    assert shaded == [False, True, True]


@pytest.mark.parametrize("scale", ["linear", "log", "signed log"])
def test_any_numbers_can_be_painted(scale):
    lists = [(), (math.nan,) * 2, ACROSS, (0, 0), (-1e308, 1e308), (-1, 1e-149), (1e-149, 1e149)]
    charts = [
        Chart("", "", "", [Marks("", x, x, low=x, high=x, seeds=[x] * len(x), form=form)], **options)
        for x, form in zip(
            lists, ["band", "bars", "shade", "points", "stairs", "crosses", "band"], strict=True
        )
        for options in [{"x_scale": scale, "y_scale": scale, "shares_y": False}]
    ]
    ragged = HeatMap("", "", "", ["a"], [], "", [[Tile(math.inf, math.nan), Tile(0, 0)], []])
    svg = paint(Picture("", [], [charts, [], [ragged]]), "svg")
    values = " ".join(value for each in ElementTree.fromstring(svg).iter() for value in each.attrib.values())
    assert not {"nan", "inf", "-inf"} & set(values.split())
    assert svg.count(b">no values<") == 4


@pytest.mark.parametrize("text", ["The margin of max_{r}(gamma[j,r]) >= 1/16 at T1 " * 2, "W" * 70])
def test_no_text_leaves_the_page_or_covers_other_text(text):
    root, boxes = ElementTree.fromstring(paint(picture(text), "svg", text)), []
    for each in root.findall(".//{*}text"):
        size, turned = float(each.get("font-size").removesuffix("px")), each.get("transform", "")
        font = FontProperties(family="DejaVu Sans", size=size, weight=int(each.get("font-weight", 400)))
        long = text_to_path.get_text_width_height_descent(each.text, font, ismath=False)[0]
        start = -long * {"start": 0, "middle": 0.5, "end": 1}[each.get("text-anchor", "start")]
        x, y = map(float, (each.get("x"), each.get("y")) if each.get("x") else turned[10:-1].split())
        if "rotate" in turned:
            boxes.append((x - 0.75 * size, y + start, x, y + start + long))
        else:
            boxes.append((x + start, y - 0.75 * size, x + start + long, y))
    left, top, right, bottom = np.array(boxes).T
    width, height = float(root.get("width")), float(root.get("height"))
    assert min(left.min(), top.min(), width - right.max(), height - bottom.max()) >= 0
    before = (left[:, None] < right) & (top[:, None] < bottom)
    assert np.array_equal(before & before.T, np.eye(len(boxes)))
