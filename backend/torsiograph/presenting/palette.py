"""The colours of every figure, scene and report, chosen to suit colour-blind readers."""

BACKBONE = "#0072B2"
SIDE_CHAIN = "#D55E00"
MIXED = "#009E73"
NEUTRAL = "#BBBBBB"

# The ends of the diverging scale: more in state b, and less.
MORE = "#2166AC"
LESS = "#B2182B"
DIVERGING = (LESS, "#EF8A62", "#F7F7F7", "#67A9CF", MORE)
SEQUENTIAL = ("#F7F7F7", "#FDD49E", "#FC8D59", "#D7301F", "#7F0000")
# On a protein, residues have red, blue and purple, and edges stay clear of these.
ON_PROTEIN = ("#E7E1EF", "#D4B9DA", "#DF65B0", "#CE1256", "#7A0177")
STRONGER, WEAKER, PLAIN_EDGE = "#018571", "#CC8400", "#5F7F8F"
EDITED, CHOSEN, NODE, PLAIN_CHAIN = "#F5EC42", "#00D5E8", "#8C8C8C", "#E4E4E4"
# The states a and b, which stand out from both scales, on black and on white.
STATES = ("#56B4E9", "#6A4FC8")

# Okabe and Ito's colours, then some of Paul Tol's.
CATEGORIES = (
    BACKBONE, SIDE_CHAIN, MIXED, "#E69F00", "#CC79A7", "#56B4E9", "#F0E442",
    "#332288", "#882255", "#999933", "#44AA99", "#AA4499",
)  # fmt: skip


# Further categories take those colours again, each round mixed so far with black or white.
_ROUNDS = ((0, 0.0), (0, 0.45), (255, 0.5), (0, 0.7), (255, 0.25), (0, 0.22))


def category(rank: int) -> str:
    """The colour of a category, from 0. The first 72 all differ."""
    round_, place = divmod(rank, len(CATEGORIES))
    grey, share = _ROUNDS[round_ % len(_ROUNDS)]
    channels = bytes.fromhex(CATEGORIES[place][1:])
    return f"#{bytes(round(each + share * (grey - each)) for each in channels).hex().upper()}"


def rgb(color: str) -> tuple[float, float, float]:
    red, green, blue = (channel / 255 for channel in bytes.fromhex(color[1:]))
    return red, green, blue
