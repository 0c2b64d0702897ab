// From shapes in space to strokes on a plane, and from those to a canvas or an SVG file.

const INK = "#1d2329", FONT = "Helvetica, Arial, sans-serif", NAME_SIZE = 13, LEGEND_SIZE = 13;
// The share of white in the farthest shapes, and the pixels kept free about the protein.
const FOG = 0.55, MARGIN = 26;

class Camera {
  // The points lie along their principal axes, about the origin.
  constructor(points) {
    this.reach = [0, 1, 2].map((k) => points.reduce((most, point) => Math.max(most, Math.abs(point[k])), 2));
    this.reset();
  }

  reset() {
    Object.assign(this, { axes: [[1, 0, 0], [0, 1, 0], [0, 0, 1]], zoom: 1, shift: [0, 0] });
  }

  // In radians, about the screen's vertical and horizontal.
  turn(right, down) {
    for (const [axis, angle] of [[0, right], [1, -down]]) {
      const [own, depth] = [this.axes[axis], this.axes[2]], [cos, sin] = [Math.cos(angle), Math.sin(angle)];
      [this.axes[axis], this.axes[2]] = [mix([cos, own], [sin, depth]), mix([-sin, own], [cos, depth])];
    }
  }

  // The point at these pixels from the middle stays where it is.
  magnify(factor, about = [0, 0]) {
    const zoom = Math.max(0.3, Math.min(40, this.zoom * factor));
    this.shift = this.shift.map((shift, k) => about[k] + ((shift - about[k]) * zoom) / this.zoom);
    this.zoom = zoom;
  }

  move(by) {
    this.shift = this.shift.map((shift, k) => shift + by[k]);
  }

  // Pixels to an ångström. Unzoomed, the whole protein fits a frame of any proportions.
  scale(width, height) {
    return this.zoom * Math.max(0.1, Math.min(...[width, height].map((side, k) => (side / 2 - MARGIN) / this.reach[k])));
  }

  projection(width, height) {
    const scale = this.scale(width, height), [across, up, depth] = this.axes;
    const along = (axis, point) => axis[0] * point[0] + axis[1] * point[1] + axis[2] * point[2];
    const x = width / 2 + this.shift[0], y = height / 2 + this.shift[1];
    return (point) => [x + scale * along(across, point), y - scale * along(up, point), along(depth, point)];
  }
}

const shades = new Map();
function shade(color, white, dark = 0) {
  const key = `${color} ${white} ${dark}`;
  if (!shades.has(key)) {
    const channels = [1, 3, 5].map((at) => parseInt(color.slice(at, at + 2), 16) * (1 - dark));
    shades.set(key, `rgb(${channels.map((channel) => Math.round(channel + (255 - channel) * white))})`);
  }
  return shades.get(key);
}

// Back to front. `bulk` widens what would be hair-thin in a large protein.
function strokesOf(shapes, project, scale) {
  const bulk = Math.max(1, Math.sqrt(7 / scale));
  const strokes = shapes.map((shape) => {
    const from = project(shape.from), to = project(shape.to), isBall = shape.from === shape.to;
    to[0] += 0.01; // a line of no length is not drawn
    // A ball's front covers the rods that end at its centre.
    const depth = (from[2] + to[2]) / 2 + (isBall ? shape.radius + PIECE / 2 : 0);
    return { shape, from, to, bends: shape.bends?.map(project), isBall, depth, width: 2 * bulk * scale * shape.radius };
  }).sort((a, b) => a.depth - b.depth);
  const [far, near] = [strokes[0].depth, strokes.at(-1).depth];
  for (const stroke of strokes) {
    // Edges keep the colours of the legend.
    const fog = "edge" in stroke.shape ? 0 : Math.round((20 * FOG * (near - stroke.depth)) / (near - far || 1)) / 20;
    stroke.fill = shade(stroke.shape.color, stroke.shape.isPlain ? fog : fog / 3);
    stroke.rim = shade(stroke.shape.color, fog, 0.5);
    stroke.rimWidth = stroke.width + Math.min(1.6, stroke.width / 3);
  }
  return strokes;
}

// Each is [points, width, colour, cap]. A rim has square ends, so that the pieces of a rod join;
// in the chain it reaches just round each bend.
const lines = ({ from, to, bends, width, rimWidth, fill, rim, isBall, shape }) => [
  [bends ? [bends[0], from, to, bends[1]] : [from, to], rimWidth, rim, isBall ? "round" : "butt"],
  [[from, to], width, fill, shape.dashed ? "butt" : "round"],
];

// Names stand beside their residues, outwards where there is room, and inside the frame.
function placeNames(named, width, height) {
  const placed = [], ruler = element("canvas").getContext("2d");
  ruler.font = `bold ${NAME_SIZE}px ${FONT}`;
  for (const [words, [x, y]] of named) {
    if (x < 0 || x > width || y < 0 || y > height) continue;
    const half = ruler.measureText(words).width / 2 + 3, outwards = Math.atan2(y - height / 2, x - width / 2);
    const spots = [14, 30, 48].flatMap((gap) => [0, 1, -1, 2, -2, 3].map((turn) => ({
      words, half, anchor: [x, y],
      x: Math.max(half, Math.min(width - half, x + (gap + half) * Math.cos(outwards + turn))),
      y: Math.max(NAME_SIZE, Math.min(height - NAME_SIZE, y + (gap + 4) * Math.sin(outwards + turn))),
    })));
    const isFree = (spot) => placed.every((other) => Math.abs(other.x - spot.x) > other.half + half || Math.abs(other.y - spot.y) > NAME_SIZE + 2);
    placed.push(...spots.filter(isFree).slice(0, 1));
  }
  return placed;
}

function leader({ anchor, x, y, half }) {
  const end = [Math.max(x - half, Math.min(x + half, anchor[0])), Math.max(y - 8, Math.min(y + 8, anchor[1]))];
  return [[anchor, end], 0.8, INK, "butt"];
}

const allLines = ({ strokes, names }) => [...strokes.flatMap(lines), ...names.map(leader)];

function paintCanvas(canvas, flat) {
  // Twice as fine as a plain screen, which is enough for paper too.
  const density = Math.max(devicePixelRatio, flat.strokes.length > 4000 ? 1 : 2), context = canvas.getContext("2d");
  Object.assign(canvas, { width: density * flat.width, height: density * flat.height });
  context.scale(density, density);
  context.lineJoin = "round";
  for (const [points, lineWidth, strokeStyle, lineCap] of allLines(flat)) {
    Object.assign(context, { lineWidth, strokeStyle, lineCap });
    context.beginPath();
    for (const [x, y] of points) context.lineTo(x, y);
    context.stroke();
  }
  Object.assign(context, { font: `bold ${NAME_SIZE}px ${FONT}`, textAlign: "center" });
  Object.assign(context, { lineWidth: 3, strokeStyle: "white", fillStyle: INK });
  for (const { words, x, y } of flat.names) {
    context.strokeText(words, x, y + NAME_SIZE / 3);
    context.fillText(words, x, y + NAME_SIZE / 3);
  }
}

function svgElement(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, typeof value === "number" ? +value.toFixed(2) : value);
  for (const child of children.flat()) made.append(child);
  return made;
}

const svgSheet = (width, height, ...children) =>
  svgElement("svg", { width, height, viewBox: `0 0 ${width} ${height}`, "font-family": FONT, fill: INK, "stroke-linejoin": "round" }, ...children);

// As the viewers lay it out, in heights of the font.
function legendSvg({ texts, boxes, height }) {
  const sized = (values) => Object.fromEntries(Object.entries(values).map(([name, value]) => [name, LEGEND_SIZE * value]));
  return svgSheet(
    LEGEND_SIZE * data.view.legendWidth,
    LEGEND_SIZE * height,
    boxes.map(([x, y, width, height, fill]) => svgElement("rect", { ...sized({ x, y: y - height / 2, width, height }), fill })),
    texts.map(([x, y, words, size, bold, align]) => svgElement(
      "text",
      { ...sized({ x, y, "font-size": size }), "font-weight": bold ? "bold" : "normal", "text-anchor": ["start", "middle", "end"][2 * align] },
      words,
    )),
  );
}

// The picture as it stands, with its legends on the right.
function pictureSvg(flat, layouts) {
  const drawn = allLines(flat).map(([points, width, stroke, cap]) => svgElement("polyline", {
    points: points.map(([x, y]) => `${x.toFixed(2)},${y.toFixed(2)}`).join(" "),
    fill: "none", stroke, "stroke-width": width, "stroke-linecap": cap,
  }));
  const names = flat.names.flatMap(({ words, x, y }) => ["white", "none"].map((stroke) => svgElement(
    "text",
    { x, y: y + NAME_SIZE / 3, stroke, "stroke-width": 3, "font-size": NAME_SIZE, "font-weight": "bold", "text-anchor": "middle" },
    words,
  )));
  let top = LEGEND_SIZE;
  const legends = layouts.map((layout) => {
    const legend = svgElement("g", { transform: `translate(${flat.width + LEGEND_SIZE} ${top})` }, [...legendSvg(layout).children]);
    top += LEGEND_SIZE * layout.height;
    return legend;
  });
  const [width, height] = [flat.width + LEGEND_SIZE * (data.view.legendWidth + 2), Math.max(flat.height, Math.ceil(top))];
  const paper = svgElement("rect", { width, height, fill: "white" });
  const sheet = svgSheet(width, height, paper, svgSheet(flat.width, flat.height, drawn, names), legends);
  return new Blob([new XMLSerializer().serializeToString(sheet)], { type: "image/svg+xml" });
}

// The frontmost stroke under a point; or else the nearest within reach of a finger.
function strokeAt(strokes, [x, y], reach) {
  let found, least = reach;
  for (const stroke of strokes) {
    const { from, to } = stroke, [dx, dy] = [to[0] - from[0], to[1] - from[1]];
    const share = Math.max(0, Math.min(1, ((x - from[0]) * dx + (y - from[1]) * dy) / (dx * dx + dy * dy || 1)));
    const gap = Math.max(0, Math.hypot(x - from[0] - share * dx, y - from[1] - share * dy) - stroke.width / 2);
    if (gap <= least) [found, least] = [stroke, gap];
  }
  return found;
}
