import { el, remembered } from "../dom.js";

const LIVERIES = 9;
const VARIABLES = {
  ground: "--map-ground",
  grid: "--map-grid",
  bed: "--map-bed",
  sleeper: "--map-sleeper",
  rail: "--map-rail",
  platform: "--map-platform",
  depot: "--map-depot",
  blade: "--map-blade",
  deck: "--map-deck",
  card: "--card",
  ink: "--ink",
  faint: "--faint",
  accent: "--accent",
  onAccent: "--on-accent",
  good: "--good",
  danger: "--danger",
  warning: "--warning",
};

/** The colours of theme.css, for the canvas. */
export const palette = { ...VARIABLES, liveries: [""], font: "" };

/** @param {() => void} changed */
export function followTheme(changed) {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const root = document.documentElement;

  /** @param {string} [choice] */
  function apply(choice) {
    root.dataset.theme = remembered("localStorage", "theme", choice) || (system.matches ? "dark" : "light");
    const style = getComputedStyle(document.body);
    const read = (/** @type {string} */ variable) => style.getPropertyValue(variable).trim();
    Object.assign(
      palette,
      Object.fromEntries(Object.entries(VARIABLES).map(([name, variable]) => [name, read(variable)])),
    );
    palette.liveries = Array.from({ length: LIVERIES }, (_, index) => read(`--livery-${index}`));
    palette.font = style.fontFamily;
    changed();
  }

  system.addEventListener("change", () => apply(""));
  apply();
  return () => apply(root.dataset.theme === "dark" ? "light" : "dark");
}

/** @param {string} id A train keeps its colour in every window. The factor gives each of the demo's its own. */
function liveryIndex(id) {
  let hash = 0;
  for (let i = 0; i < id.length; i++) hash = (hash * 1318 + id.charCodeAt(i)) >>> 0;
  return hash % LIVERIES;
}

/** @param {string} id */
export const liveryOf = (id) => palette.liveries[liveryIndex(id)];

/** @param {string} id */
export function swatchOf(id) {
  const node = el("span", { class: "swatch" });
  node.style.background = `var(--livery-${liveryIndex(id)})`;
  return node;
}
