// Mouse, fingers and keys, as moves of a camera.

// `on` has `moved()`, `pointed(at, reach)`, `clicked(at, reach)`, and what further `keys` do.
function steer(canvas, camera, on) {
  const RADIANS_A_PIXEL = 0.01, KEY_TURN = Math.PI / 18, KEY_MOVE = 20, KEY_ZOOM = 1.25, SLIP = 5;
  const pointers = new Map();
  let travel = 0;

  function place({ clientX, clientY }) {
    const { left, top } = canvas.getBoundingClientRect();
    return [clientX - left, clientY - top];
  }
  const fromMiddle = ([x, y]) => [x - canvas.clientWidth / 2, y - canvas.clientHeight / 2];
  const reach = (event) => (event.pointerType === "mouse" ? 5 : 16);

  canvas.onpointerdown = (event) => {
    if (event.button) return;
    canvas.setPointerCapture(event.pointerId);
    travel = pointers.size ? Infinity : 0;
    pointers.set(event.pointerId, place(event));
  };
  canvas.onpointermove = (event) => {
    const before = pointers.get(event.pointerId), now = place(event);
    if (!before) return on.pointed(now, reach(event));
    pointers.set(event.pointerId, now);
    const step = [now[0] - before[0], now[1] - before[1]];
    const other = [...pointers.values()].find((at) => at !== now);
    travel += Math.hypot(...step);
    if (other) {
      const span = ([x, y]) => Math.hypot(x - other[0], y - other[1]) || 1;
      camera.move(step.map((pixels) => pixels / 2));
      camera.magnify(span(now) / span(before), fromMiddle(now.map((at, k) => (at + other[k]) / 2)));
    } else if (event.shiftKey) camera.move(step);
    else camera.turn(...step.map((pixels) => pixels * RADIANS_A_PIXEL));
    on.moved();
  };
  canvas.onpointerup = (event) => {
    if (pointers.delete(event.pointerId) && travel < SLIP) on.clicked(place(event), reach(event));
  };
  canvas.onpointercancel = (event) => pointers.delete(event.pointerId);
  canvas.onpointerleave = (event) => event.pointerType === "mouse" && on.pointed(null);

  // Until the view is chosen, the wheel scrolls the page past it. A touchpad's pinch has ctrlKey.
  canvas.addEventListener("wheel", (event) => {
    if (!event.ctrlKey && document.activeElement !== canvas) return;
    event.preventDefault();
    camera.magnify(Math.exp(-Math.max(-50, Math.min(50, event.deltaY)) / 200), fromMiddle(place(event)));
    on.moved();
  }, { passive: false });

  const arrows = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
  const zooms = { "+": KEY_ZOOM, "=": KEY_ZOOM, "-": 1 / KEY_ZOOM };
  canvas.onkeydown = (event) => {
    const { key, shiftKey } = event, further = on.keys[key.toLowerCase()];
    if (event.ctrlKey || event.metaKey || event.altKey || !(arrows[key] || zooms[key] || further)) return;
    event.preventDefault();
    if (further) return further();
    if (zooms[key]) camera.magnify(zooms[key]);
    else if (shiftKey) camera.move(arrows[key].map((sign) => sign * KEY_MOVE));
    else camera.turn(...arrows[key].map((sign) => sign * KEY_TURN));
    on.moved();
  };
}
