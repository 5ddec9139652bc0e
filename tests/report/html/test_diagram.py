from itertools import combinations

from hypothesis import given, settings
from hypothesis import strategies as st

from theorycheck.report.html.diagram import lay_out

WIDTHS = {name: 40 + 10 * k for k, name in enumerate("abcdefgh")}
NAMES = st.sampled_from(list(WIDTHS))


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(st.tuples(NAMES, NAMES), unique=True, max_size=16))
def test_in_any_graph_boxes_keep_apart_and_edges_go_round_them(edges):
    layout = lay_out(WIDTHS, edges)
    for (a, (x, layer)), (b, (other_x, other_layer)) in combinations(layout.places.items(), 2):
        assert layer != other_layer or abs(x - other_x) > (WIDTHS[a] + WIDTHS[b]) / 2
    for (tail, _), route in layout.routes.items():
        for layer, x in enumerate(route[1:-1], layout.places[tail][1] + 1):
            assert all(
                abs(x - at) > WIDTHS[name] / 2 for name, (at, k) in layout.places.items() if k == layer
            )


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(st.tuples(NAMES, NAMES).filter(lambda edge: edge[0] < edge[1]), unique=True, max_size=16))
def test_without_a_cycle_every_edge_is_drawn_and_points_down(edges):
    layout = lay_out(WIDTHS, edges)
    assert list(layout.routes) == edges
    assert all(layout.places[tail][1] < layout.places[head][1] for tail, head in edges)


def test_edges_that_need_not_cross_do_not():
    places = lay_out(dict.fromkeys("abcdef", 40), [("a", "f"), ("b", "e"), ("c", "d")]).places
    assert sorted("abc", key=places.get) == [
        {"f": "a", "e": "b", "d": "c"}[k] for k in sorted("def", key=places.get)
    ]
