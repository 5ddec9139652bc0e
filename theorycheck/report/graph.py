"""Which claims rest on which, as nodes and edges that any format can draw."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from theorycheck.account.words import name
from theorycheck.ids import claim_of
from theorycheck.report import wording
from theorycheck.report.model import ClaimResult, Report

Status = Literal["false", "unproved", "undecided", "repaired", "passes", "absent"]

MEANINGS: dict[Status, str] = {
    "false": "the statement fails, with no full repair",
    "unproved": "the proof is broken or unsupported",
    "undecided": "the statement or a step is undecided",
    "repaired": "only slips stand in the way",
    "passes": "all that was checked passes",
    "absent": "not in this report",
}


class Vertex(NamedTuple):
    id: str
    name: str
    title: str
    status: Status
    words: list[str]
    """The status again, for those who cannot see its colour."""


class Edge(NamedTuple):
    used: str
    user: str
    failing: bool
    """Whether a failure that is no slip reaches `user` this way: it may use only a claim's sound parts."""


class Graph(NamedTuple):
    nodes: list[Vertex]
    edges: list[Edge]


def status(claim: ClaimResult) -> Status:
    if claim.verdict == "fail" and claim.impact != "slip":
        return "false"
    if claim.proof in ("broken", "unsupported"):
        return "unproved"
    if claim.verdict not in ("pass", "fail") or claim.proof == "incomplete":
        return "undecided"
    return "repaired" if claim.verdict == "fail" or claim.proof == "repaired" else "passes"


def _vertex(key: str, claim: ClaimResult | None) -> Vertex:
    if claim is None:
        return Vertex(key, name(key), "", "absent", [MEANINGS["absent"]])
    words = [wording.verdict(claim), f"proof {claim.proof}"]
    return Vertex(key, name(key), claim.title, status(claim), words)


def _edge(key: str, used: ClaimResult | None, user: ClaimResult) -> Edge:
    serious = [check for check, impact in user.failed_uses.items() if impact != "slip"]
    failing = any(claim_of(check) == key or (used and check in used.failed_uses) for check in serious)
    return Edge(key, user.id, failing)


def _implied(edge: Edge, edges: Sequence[Edge]) -> bool:
    """By a longer path, which for a failing edge must be of failing ones."""
    others = [each for each in edges if each != edge and (each.failing or not edge.failing)]
    reached = {edge.used}
    while further := {each.user for each in others if each.used in reached} - reached:
        reached |= further
    return edge.user in reached


def graph(report: Report) -> Graph:
    """The claims that use or are used, without the edges that longer paths imply."""
    claims = {claim.id: claim for claim in report.claims}
    edges = [
        _edge(key, claims.get(key), user)
        for user in report.claims
        for key in dict.fromkeys(map(claim_of, user.uses))
    ]
    linked = dict.fromkeys(key for edge in edges for key in (edge.user, edge.used))
    nodes = [_vertex(key, claims.get(key)) for key in claims | linked if key in linked]
    return Graph(nodes, [edge for edge in edges if not _implied(edge, edges)])
