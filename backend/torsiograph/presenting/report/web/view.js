// The 3D view and its controls.

{
  const { view, residues: { names } } = data;
  const canvas = byId("view"), tip = byId("tip"), slider = byId("threshold");
  // A ligand that has drifted off would leave the protein a corner of the picture.
  const { reach } = new Camera(view.anchors), isBeside = (at) => at.every((x, k) => Math.abs(x) <= reach[k] + 8);
  const camera = new Camera([...view.anchors, ...view.sticks.map(([at]) => at), ...view.ligands.map(([at]) => at).filter(isBeside)]);
  const edgeSet = () => view.edgeSets[byId("edge-set").selectedIndex];
  const coloring = () => view.colorings[byId("coloring").selectedIndex];
  // `marked` is null until the reader chooses residues of their own.
  let count = 0, marked = null, visited = -1, shapes, flat, waiting = false;

  function layouts() {
    const legends = edgeSet()?.[count ? "legends" : "legendsWithoutWidths"];
    const all = coloring().isInEdgeLegend ? [legends.own] : [legends?.bare, coloring().legend];
    return all.filter((layout) => layout?.texts.length);
  }

  // Those that the scenes name; and with no colours, the ends of the first edges that pass.
  function labelled() {
    const { names: ofEdges = [], residues = [], passes } = edgeSet() ?? {};
    const ends = coloring().names.length ? [] : residues.slice(0, count).filter((_, edge) => passes[edge]).flat();
    const own = new Map([...ofEdges, ...coloring().names, ...ends.map((end) => [end, names[end]]), ...ofEdges]);
    return marked?.map((residue) => [residue, own.get(residue) ?? names[residue]]) ?? [...own].slice(0, view.mostNames);
  }

  function build() {
    const { each, sticks } = coloring(), colorOf = (residue) => each[residue];
    shapes = [
      ...chainShapes(view, colorOf),
      ...ligandShapes(view),
      ...stickShapes([...view.sticks, ...sticks], colorOf),
      ...(count ? edgeShapes(view, edgeSet(), count, colorOf) : []),
      ...labelled().map(([residue]) => ball(view.anchors[residue], NAMED_RADIUS, marked ? view.colors.marked : colorOf(residue), { residue })),
    ];
    for (const shape of shapes) shape.isPlain = shape.color === view.colors.plain;
    byId("legend").replaceChildren(...layouts().map(legendSvg));
    redraw();
  }

  function draw() {
    const { clientWidth: width, clientHeight: height } = canvas, project = camera.projection(width, height);
    const named = labelled().map(([residue, words]) => [words, project(view.anchors[residue])]);
    const strokes = strokesOf(shapes, project, camera.scale(width, height));
    flat = { width, height, project, strokes, names: placeNames(named, width, height) };
    paintCanvas(canvas, flat);
    canvas.ariaLabel = `The structure in 3D. Labelled: ${named.map(([words]) => words).join(", ") || "none"}`;
    waiting = false;
  }

  // However fast a control moves, only its last position is drawn.
  function redraw() {
    if (!waiting) requestAnimationFrame(draw);
    waiting = true;
  }

  function aboutResidue(residue) {
    const { name, values, unit, q } = coloring();
    if (!values || values[residue] === null) return names[residue];
    return `${names[residue]}\n${name}: ${inDigits(values[residue])} ${unit}${q ? `\nq: ${inDigits(q[residue])}` : ""}`;
  }

  function aboutEdge(edge) {
    const { residues, kinds, sizes, measure, q, passes } = edgeSet();
    const ends = residues[edge].map((residue, end) => `${names[residue]} ${kinds?.[end][edge] ?? ""}`.trim());
    const test = q ? [`q: ${inDigits(q[edge])}${passes[edge] ? "" : ", not significant"}`] : [];
    return [ends.join(" – "), `${measure}: ${inDigits(sizes[edge])}`, ...test].join("\n");
  }

  function tell(shape, [x, y] = [0, 0]) {
    if (!shape) return tip.replaceChildren();
    tip.textContent = shape.ligand ?? ("edge" in shape ? aboutEdge(shape.edge) : aboutResidue(shape.residue));
    tip.style.left = 0; // or its width would depend on where it last stood
    tip.style.left = `${Math.max(0, Math.min(x + 12, flat.width - tip.offsetWidth))}px`;
    tip.style.top = `${y > tip.offsetHeight + 12 ? y - tip.offsetHeight - 12 : y + 16}px`;
  }

  function toggle(residues) {
    const others = (marked ?? []).filter((residue) => !residues.includes(residue));
    const added = others.length + residues.length > (marked ?? []).length ? residues : [];
    show([...others, ...added]);
  }

  function show(residues) {
    marked = residues.length ? [...new Set(residues)] : null;
    build();
  }

  function visit(step) {
    visited = (Math.max(visited, step < 0 ? 0 : -1) + step + names.length) % names.length;
    tell({ residue: visited }, flat.project(view.anchors[visited]));
  }

  function reset() {
    camera.reset();
    tell();
    show([]);
  }

  // It says only what holds of the edges that show.
  function showEdges(number) {
    const { sizes, passes, q, measure } = edgeSet();
    count = number;
    const failing = passes.slice(0, count).filter((each) => !each).length, least = Math.min(...sizes.slice(0, count));
    const words = [`${grouped(count)} of ${grouped(sizes.length)}`];
    if (count && q) words.push(failing ? `${grouped(failing)} not significant (dashed)` : "all significant");
    if (count && sizes.slice(count).every((size) => size < least)) words.push(`${measure} ≥ ${inDigits(least)}`);
    slider.ariaValueText = byId("edge-count").value = words.join("; ");
    build();
  }

  // The slider's stops: every count at first, so that the few strongest edges can be told apart.
  function stops() {
    const { shown, sizes } = edgeSet(), counts = new Set([shown, sizes.length]);
    for (let stop = 0; stop < sizes.length; stop = Math.max(stop + 1, Math.floor(stop * 1.05))) counts.add(stop);
    return [...counts].sort((a, b) => a - b);
  }

  function openEdgeSet() {
    slider.max = stops().length - 1;
    slider.value = stops().indexOf(edgeSet().shown);
    showEdges(edgeSet().shown);
  }

  function pointed(at, reach) {
    const shape = at && flat && strokeAt(flat.strokes, at, reach)?.shape;
    tell(shape, at ?? undefined);
    return shape;
  }

  steer(canvas, camera, {
    moved: () => (tell(), redraw()),
    pointed,
    clicked(at, reach) {
      const shape = pointed(at, reach);
      if (shape && !shape.ligand) toggle("edge" in shape ? edgeSet().residues[shape.edge] : [shape.residue]);
    },
    keys: { n: () => visit(1), p: () => visit(-1), enter: () => visited >= 0 && toggle([visited]), 0: reset, escape: () => tell() },
  });
  const options = (items) => items.map(({ name }) => element("option", {}, name));
  byId("edge-set").append(...options(view.edgeSets));
  byId("coloring").append(...options(view.colorings));
  byId("edge-set").onchange = openEdgeSet;
  byId("coloring").onchange = build;
  slider.oninput = () => showEdges(stops()[slider.value]);
  byId("reset").onclick = reset;
  byId("save-svg").onclick = () => save("structure.svg", pictureSvg(flat, layouts()));
  byId("save-png").onclick = () => savePng("structure", URL.createObjectURL(pictureSvg(flat, layouts())));
  for (const link of document.querySelectorAll("a[data-residue]")) {
    link.onclick = (event) => (event.preventDefault(), mark([+link.dataset.residue]));
  }
  document.addEventListener("mark", ({ detail: residues }) => {
    show(residues);
    if (residues.length) canvas.scrollIntoView({ behavior: "smooth", block: "nearest" });
  });
  if (view.edgeSets.length) openEdgeSet();
  else build();
  draw();
  new ResizeObserver(redraw).observe(canvas);
}
