// Keeps each project's watch table in the browser's storage, where it outlives the tab and the controller.

const VERSION = 1;
export const MOST_WATCHED = 200;
const LONGEST_NAME = 1000;

export const storageKey = (project) => `plc-watch:${project}`;

// Whatever is damaged is left out. Gives null if there is no storage, or nothing in it that can be read.
export function readTable(project) {
  try {
    const { version, names, isOpen } = JSON.parse(localStorage.getItem(storageKey(project)));
    if (version !== VERSION) return null;
    const isName = (name) => typeof name === "string" && /^.+$/.test(name) && name.length <= LONGEST_NAME;
    return { names: [...new Set(names.filter(isName))].slice(0, MOST_WATCHED), isOpen: isOpen === true };
  } catch {
    return null;
  }
}

// Says whether the browser took it.
export function storeTable(project, { names, isOpen }) {
  try {
    localStorage.setItem(storageKey(project), JSON.stringify({ version: VERSION, names, isOpen }));
    return true;
  } catch {
    return false;
  }
}
