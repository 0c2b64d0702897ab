"""What a network says, in plain words."""

from collections.abc import Iterator

from torsiograph.analyses.network.result import Network
from torsiograph.presenting.plain_words import coupled_pairs, the_runs

_FOLLOWED = {
    "dihedrals": "the twists of the bonds",
    "rotamers": "the side chains",
    "positions": "the positions",
    "contacts": "the atoms",
}


def answer(network: Network) -> Iterator[str]:
    how = "move together, whether directly or through others"
    wording = {}
    if network.matrix_kind in ("inverse", "partial"):
        how = "move together directly, and not just through others"
    if network.features == "contacts":
        how, wording = "touch", {"test": "steadily", "leading": "Among the steadiest"}
    yield (
        f"This report follows {_FOLLOWED[network.features]} of {len(network.protein.residues):,} "
        f"residues through {the_runs(network.meta)}, and asks which residues {how}."
    )
    if network.tests:
        yield from coupled_pairs(network, network.selected_edges, **wording)
    else:
        yield "An earlier release made this result, so its couplings were never tested."
