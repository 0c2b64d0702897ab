// What the 3D view shows, as rods and balls in ångströms.

const TUBE_RADIUS = 0.4, PLAIN_RADIUS = 0.24, BOND_RADIUS = 0.15, NAMED_RADIUS = 0.7;
// Shapes are painted from back to front, so a long rod is cut into pieces of this length.
const PIECE = 1.5;

const mix = (...terms) => [0, 1, 2].map((k) => terms.reduce((sum, [weight, point]) => sum + weight * point[k], 0));
const between = (from, to, share) => mix([1 - share, from], [share, to]);
const ball = (at, radius, color, owner) => ({ from: at, to: at, radius, color, ...owner });

// A dashed one leaves out every other piece.
function rod(from, to, radius, color, owner = {}, dashed = false, piece = PIECE) {
  const length = Math.hypot(...mix([1, to], [-1, from]));
  const count = dashed ? 2 * Math.ceil(length / (4 * radius + piece)) + 1 : Math.ceil(length / piece) || 1;
  return Array.from({ length: count }, (_, at) => at)
    .filter((at) => !dashed || at % 2 === 0)
    .map((at) => ({ from: between(from, to, at / count), to: between(from, to, (at + 1) / count), radius, color, dashed, ...owner }));
}

// A Catmull–Rom spline through the anchors of each unbroken stretch. A lone residue is a ball.
function chainShapes({ anchors, bonds, colors }, colorOf) {
  const stretches = [], steps = anchors.length > 600 ? 2 : 6;
  for (const [a, b] of bonds) {
    if (stretches.at(-1)?.at(-1) === a) stretches.at(-1).push(b);
    else stretches.push([a, b]);
  }
  const tubes = stretches.flatMap((stretch) => {
    const anchor = (n) => anchors[stretch[Math.max(0, Math.min(n, stretch.length - 1))]];
    const point = (step) => {
      const n = Math.floor(step / steps), t = step / steps - n;
      return mix(
        [(-t * (1 - t) ** 2) / 2, anchor(n - 1)],
        [1 - 2.5 * t ** 2 + 1.5 * t ** 3, anchor(n)],
        [t / 2 + 2 * t ** 2 - 1.5 * t ** 3, anchor(n + 1)],
        [(-(t ** 2) * (1 - t)) / 2, anchor(n + 2)],
      );
    };
    return Array.from({ length: (stretch.length - 1) * steps }, (_, step) => {
      const residue = stretch[Math.round((step + 0.5) / steps)];
      const [before, from, to, after] = [step - 1, step, step + 1, step + 2].map(point);
      const bends = [between(from, before, 0.03), between(to, after, 0.03)];
      const color = colorOf(residue);
      return { from, to, bends, radius: color === colors.plain ? PLAIN_RADIUS : TUBE_RADIUS, color, residue };
    });
  });
  const bonded = new Set(bonds.flat());
  const lone = [...anchors.keys()].filter((residue) => !bonded.has(residue));
  return [...tubes, ...lone.map((residue) => ball(anchors[residue], NAMED_RADIUS, colorOf(residue), { residue }))];
}

// The first so many of a set. An end off the chain is tied to it by a stub.
function edgeShapes({ anchors }, edges, count, colorOf) {
  const shapes = [], ends = new Map(), piece = count > 300 ? 4 * PIECE : PIECE;
  for (let edge = 0; edge < count; edge++) {
    const radius = edges.radii[edge];
    shapes.push(...rod(...edges.ends[edge], radius, edges.colors[edge], { edge }, !edges.passes[edge], piece));
    edges.ends[edge].forEach((at, end) => {
      const widest = Math.max(radius, ends.get(String(at))?.widest ?? 0);
      ends.set(String(at), { at, widest, residue: edges.residues[edge][end] });
    });
  }
  for (const { at, widest, residue } of ends.values()) {
    shapes.push(ball(at, Math.max(TUBE_RADIUS, widest + 0.08), colorOf(residue), { residue }));
    if (String(at) !== String(anchors[residue])) shapes.push(...rod(anchors[residue], at, BOND_RADIUS, colorOf(residue), { residue }));
  }
  return shapes;
}

const stickShapes = (sticks, colorOf) =>
  sticks.flatMap(([from, to, radius, color, residue]) => rod(from, to, radius, color ?? colorOf(residue), { residue }));
const ligandShapes = ({ ligands, colors }) => ligands.map(([at, ligand]) => ball(at, 0.6, colors.ligand, { ligand }));
