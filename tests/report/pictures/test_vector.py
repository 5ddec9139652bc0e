import io
import math
import re
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path
from PIL import Image

from theorycheck.account.picture import Chart, HeatMap, Picture, Series, Tile
from theorycheck.report.pictures.layout import scales
from theorycheck.report.pictures.layout.drawing import Shape, Text
from theorycheck.report.pictures.layout.page import lay_out
from theorycheck.report.pictures.painting import paint
from theorycheck.report.pictures.vector import svg

AWKWARD = "$a_1$ 5% <script>&'\" 定理"


def picture(text="plain", xs=(1, 2, 3), ys=(1, 2, 4), **options):
    chart = Chart(text, text, text, [Series(text, xs, ys, form="dots")], **options)
    heat_map = HeatMap(text, "a", "b", ["1", "2"], ["3"], text, [[Tile(1, 0.1), Tile(math.nan, math.nan)]])
    return Picture(text, text, text, [[chart, heat_map]])


def lettering(drawing):
    return [mark for mark in drawing.marks if isinstance(mark, Text)]


def test_text_stays_text_and_nothing_can_clash_or_run_in_a_page():
    root = ElementTree.fromstring(svg(picture(AWKWARD)))
    assert {each.tag.partition("}")[2] for each in root.iter()} == {"svg", "title", "desc", "path", "text"}
    assert not {"id", "class", "style", "href"} & {name for each in root.iter() for name in each.attrib}
    assert [each.text for each in root].count(AWKWARD) == 10


def test_letters_that_xml_forbids_are_replaced():
    assert (
        ElementTree.fromstring(svg(picture("a\x00\ud800b")).encode()).findtext("{*}title") == "a\ufffd\ufffdb"
    )


def test_a_page_can_set_the_title_and_caption_itself():
    whole, bare = (svg(picture(), captioned=each) for each in (True, False))
    assert whole.count(">plain</text>") - bare.count(">plain</text>") == 2
    assert "<title>plain</title>" in bare


@pytest.mark.parametrize(
    ("y_scale", "ys", "ticks"),
    [
        ("linear", (0, 1, 4), "0 1 4"),
        ("log", (1, 10, 1e3), "1 10 1,000"),
        ("signed log", (-10, 0, 1), "−10 0 1"),
    ],
)
def test_a_value_is_drawn_level_with_its_tick(y_scale, ys, ticks):
    chart = Chart("", "", "", [Series("s", (1, 2, 3), ys, form="dots")], y_scale=y_scale)
    drawing = lay_out(Picture("", "", "", [[chart]]))
    heights = {each.text: each.y - 4 for each in lettering(drawing) if each.anchor == "end"}
    dots = [mark for mark in drawing.marks if isinstance(mark, Shape)][-1]
    assert [y for ((_, y),) in dots.paths] == pytest.approx([heights[tick] for tick in ticks.split()])


@pytest.mark.parametrize(
    "numbers", [(0, 0), (1, 1 + 1e-9), (-3e-15, 2e-15), (5e-324, 1e308), (0.24, 0.51), (7, 7)]
)
@pytest.mark.parametrize("kind", [scales.linear, scales.logarithmic])
def test_an_axis_has_a_few_ticks_that_say_where_they_are(kind, numbers):
    ticks = kind(numbers).ticks
    assert 2 <= len(set(ticks.values())) == len(ticks) <= 7
    read = [float(label.replace("−", "-").replace(",", "")) for label in ticks.values()]
    assert read == pytest.approx(list(ticks), rel=1e-12, abs=0)


@pytest.mark.parametrize("text", ["The margin of max_{r}(gamma[j,r]) >= 1/16 at T1 " * 2, "W" * 70])
def test_no_text_leaves_the_page_or_covers_other_text(text):
    drawing, boxes = lay_out(picture(text)), []
    for each in lettering(drawing):
        font = FontProperties(family="DejaVu Sans", size=each.size, weight="bold" if each.bold else "normal")
        long = text_to_path.get_text_width_height_descent(each.text, font, ismath=False)[0]
        start, tall = -long * {"start": 0, "middle": 0.5, "end": 1}[each.anchor], 0.75 * each.size
        if each.upwards:
            boxes.append((each.x - tall, each.y + start, each.x, each.y + start + long))
        else:
            boxes.append((each.x + start, each.y - tall, each.x + start + long, each.y))
    left, top, right, bottom = np.array(boxes).T
    assert min(left.min(), top.min(), drawing.width - right.max(), drawing.height - bottom.max()) >= 0
    before = (left[:, None] < right) & (top[:, None] < bottom)
    assert np.array_equal(before & before.T, np.eye(len(boxes)))


def test_the_png_has_each_mark_where_the_drawing_has_it():
    drawing, image = lay_out(picture()), Image.open(io.BytesIO(paint(picture()))).convert("RGB")
    (dots,) = (
        mark for mark in drawing.marks if isinstance(mark, Shape) and mark.width == 5 and len(mark.paths) == 3
    )
    zoom = image.width / drawing.width
    assert {image.getpixel((int(x * zoom), int(y * zoom))) for ((x, y),) in dots.paths} == {(0, 0x72, 0xB2)}


def test_svg_needs_no_plotting_library():
    code = "import sys; from theorycheck.report.pictures import choosing, vector; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert "theorycheck.report.pictures.vector" in loaded
    assert not re.search(r"\b(matplotlib|scipy)\b", loaded)
