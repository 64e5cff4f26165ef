// In a system, a member's own screen is served under /members/NAME/, and knows the member's tags by their plain names.

// Gives `connection` itself on every other page.
export function asSeenByThisPage(connection) {
  const [, written] = /^\/members\/([^/]+)\//.exec(location.pathname) ?? [];
  return written ? memberView(connection, decodeURIComponent(written).toLowerCase()) : connection;
}

function memberView(connection, wanted) {
  // A single controller's screen may have such a folder too.
  const member = () => connection.project?.members?.find((name) => name.toLowerCase() === wanted);
  const own = (pairs, prefix = `${member()}.`) =>
    pairs.filter(([name]) => name.startsWith(prefix)).map(([name, each]) => [name.slice(prefix.length), each]);
  const ownEntries = (table) => Object.fromEntries(own(Object.entries(table)));
  const ownItems = (items) => own(items.map((each) => [each.name, each])).map(([name, each]) => ({ ...each, name }));
  const inFull = ([name, value]) => [member() ? `${member()}.${name}` : name, value];

  const project = remembered((whole) => ({ ...whole, tags: ownItems(whole.tags), commands: ownItems(whole.commands) }));
  const state = remembered((whole) => {
    const mode = whole.halted.get(member()) ?? whole.mode;
    const [values, quality] = [whole.values, whole.quality].map(ownEntries);
    return { ...whole, mode, live: whole.live && mode === "RUN", values, quality };
  });
  const write = (values) => connection.write(Object.fromEntries(Object.entries(values).map(inFull)));
  const view = {
    get project() {
      return member() ? project(connection.project) : connection.project;
    },
    get state() {
      return member() ? state(connection.state) : connection.state;
    },
    onChange: (listener) => connection.onChange(() => listener(view.state)),
    onProject: (listener) => connection.onProject(() => listener(view.project)),
    write,
    receiptFor: (name) => connection.receiptFor(inFull([name])[0]),
    momentaryButton: (name, options) => connection.momentaryButton(inFull([name])[0], options),
    press: (command) => write({ [command]: true }),
  };
  return new Proxy(connection, {
    get(_, key) {
      const found = Object.hasOwn(view, key) ? view[key] : connection[key];
      return typeof found === "function" ? found.bind(connection) : found;
    },
  });
}

function remembered(make) {
  let [given, made] = [null, null];
  return (whole) => {
    if (whole !== given) [given, made] = [whole, make(whole)];
    return made;
  };
}
