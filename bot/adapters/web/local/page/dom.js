// Builds elements. Text only ever becomes a text node, so nobody's words can turn into markup.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}

export function setVariables(node, variables) {
  for (const [name, value] of Object.entries(variables)) node.style.setProperty(`--${name}`, value);
  return node;
}

export const rgb = (colour) => `rgb(${colour.join(" ")})`;

export const calm = matchMedia("(prefers-reduced-motion: reduce)");

/** What the browser keeps between visits. Where it keeps nothing, the page works without. */
export const memory = {
  get(key) {
    try {
      return JSON.parse(localStorage.getItem(key));
    } catch {
      return null;
    }
  },
  set(key, value) {
    try {
      localStorage.setItem(key, JSON.stringify(value));
    } catch {
      // Storage is switched off or full.
    }
  },
};
