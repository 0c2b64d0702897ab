"""The table of sums by group."""

from torsiograph.model.schema import TableSchema

_GROUPS = {"group_a": "one of your groups", "group_b": "another, or the same"}
_Q = "the false discovery rate at which this pair of groups would pass"

GROUP_COUPLINGS = {
    "group_edges": TableSchema(
        "with groups: each pair of them, those that pass first, strongest for their size first",
        {
            **_GROUPS,
            "pairs": "their pairs of residues that are 5 or more apart in sequence",
            "edges": "those of them that are selected",
            "weight": "the sum of their selected weights",
            "per_pair": "weight / pairs",
            "q": _Q,
            "selected": "whether q is at most 0.05",
        },
        test="selected",
    )
}
GROUP_CHANGES = {
    "group_edges": TableSchema(
        "with groups: each pair of them, those that change first, most for their size first",
        {
            **_GROUPS,
            "pairs": "their pairs of residues",
            "edges": "the changed edges between those",
            "gained": "the sum of the differences of those that are stronger in b",
            "lost": "the same of those that are weaker, without the sign",
            "difference": "gained − lost",
            "per_pair": "(gained + lost) / pairs",
            "q": _Q,
            "changed": "whether q is at most 0.05",
        },
        test="changed",
    )
}
