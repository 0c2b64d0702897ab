// What all parts of the page share. Names from users' files only ever become text nodes.

const byId = (id) => document.getElementById(id);
const decoded = (base64) => Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
const unpacked = new Blob([decoded(byId("data").textContent)]).stream().pipeThrough(new DecompressionStream("gzip"));
const data = await new Response(unpacked).json();

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const grouped = (count) => count.toLocaleString("en");

function inDigits(value) {
  if (value === null) return "";
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (Number.isInteger(value)) return String(value);
  return Math.abs(value) < 1e-4 ? value.toExponential(3) : String(Number(value.toPrecision(4)));
}

// Asks the 3D view, if there is one, to label these residues.
const mark = (residues) => document.dispatchEvent(new CustomEvent("mark", { detail: residues }));

function save(name, blob) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// Ten inches at 300 dots to the inch.
const SAVED_PIXELS = 3000;

async function savePng(name, svgAddress) {
  const image = Object.assign(new Image(), { src: svgAddress });
  await image.decode();
  const scale = SAVED_PIXELS / Math.max(image.naturalWidth, image.naturalHeight);
  const [width, height] = [image.naturalWidth, image.naturalHeight].map((side) => Math.round(scale * side));
  const canvas = element("canvas", { width, height });
  canvas.getContext("2d").drawImage(image, 0, 0, width, height);
  canvas.toBlob((blob) => save(`${name}.png`, blob));
}
