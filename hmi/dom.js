// Builds elements. Text always goes in as text, never as markup.

export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : value);
  }
  node.append(...children.flat().filter((child) => child || child === 0));
  return node;
}

// An element of SVG.
export function shape(tag, attributes = {}, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

export function saveAs(name, blob) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// Leaves unchanged text alone, which saves the layout and keeps a selection.
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

const sheets = new Map();

// Adds a style sheet to the page, once. Gives a promise that it has loaded, or has failed to.
export function useStyles(href) {
  const load = (done) => document.head.append(element("link", { rel: "stylesheet", href, onload: done, onerror: done }));
  if (!sheets.has(href)) sheets.set(href, new Promise(load));
  return sheets.get(href);
}
