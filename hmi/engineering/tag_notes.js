// The project's tags, with what only an engineer is told of them: safe values, and names that come along the wires.

import { fetchJson, live } from "./live.js";

const fetched = new WeakMap();

export async function notedTags() {
  const { project } = live;
  const add = (notes) => project.tags.map((tag) => (Object.hasOwn(notes, tag.name) ? { ...tag, ...notes[tag.name] } : tag));
  if (!fetched.has(project)) fetched.set(project, fetchJson("tag-notes").then(add));
  return fetched.get(project).catch((error) => {
    fetched.delete(project);
    throw error;
  });
}
