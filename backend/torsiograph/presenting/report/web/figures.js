// Enlarging and saving the figures.

// In pixels: a wider figure would have unreadable text in half the page.
const WIDEST_IN_A_COLUMN = 760;

for (const figure of document.querySelectorAll("figure")) {
  const [image, enlarge, svg, png] = ["img", ".enlarge", ".svg", ".png"].map((part) => figure.querySelector(part));
  const { name } = figure.dataset;
  image.decode().then(() => figure.classList.toggle("wide", image.naturalWidth > WIDEST_IN_A_COLUMN));
  image.onclick = enlarge.onclick = () => (enlarge.ariaPressed = figure.classList.toggle("enlarged"));
  svg.onclick = () => save(`${name}.svg`, new Blob([decoded(image.src.split(",")[1])], { type: "image/svg+xml" }));
  png.onclick = () => savePng(name, image.src);
}
