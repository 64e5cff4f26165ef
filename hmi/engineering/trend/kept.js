// The trend's signals and span, which this tab keeps through a reload.

const KEY = "plc-trend";
const VERSION = 1;

export function keep(project, signals, span) {
  const kept = signals.map(({ name, type, labels }) => ({ name, type, labels }));
  try {
    sessionStorage.setItem(KEY, JSON.stringify({ version: VERSION, project, signals: kept, span }));
  } catch {
    // With the storage full, the trend only starts empty next time.
  }
}

export function recall(project) {
  try {
    const kept = JSON.parse(sessionStorage.getItem(KEY));
    const isSignal = ({ name, type, labels = {} }) =>
      [name, type, ...Object.values(labels)].every((text) => typeof text === "string");
    if (kept.version === VERSION && kept.project === project && kept.signals.every(isSignal)) return kept;
  } catch {
    // Nothing was kept, or it is damaged.
  }
  return { signals: [] };
}
