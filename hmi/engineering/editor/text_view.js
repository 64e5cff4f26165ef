// CodeMirror, showing one file at a time. It has no history of its own, since the draft has one for all edits.

import { defaultKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { lintGutter, nextDiagnostic, previousDiagnostic, setDiagnostics } from "@codemirror/lint";
import { highlightSelectionMatches, searchKeymap } from "@codemirror/search";
import { Annotation, EditorState } from "@codemirror/state";
import { EditorView, highlightActiveLine, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { languageOf } from "./text_languages.js";
import { patchBetween } from "./undo.js";

const FROM_DRAFT = Annotation.define();
const theme = EditorView.theme({
  "&": { height: "100%", background: "var(--card)" },
  "&.cm-focused": { outline: "1px solid #9cc2fb", outlineOffset: "-1px" },
  ".cm-scroller": { font: "13px/1.5 var(--mono)" },
  ".cm-gutters": { color: "var(--faint)", background: "var(--page)" },
  ".cm-activeLine": { background: "#1760c40d" },
  ".cm-diagnostic": { maxWidth: "min(560px, 80vw)" },
  ".cm-lintRange-error": { backgroundColor: "#c01f2f1f" },
});

// The compiler counts lines and characters from 1, and a string counts an emoji as two.
function offsetOf(doc, line, column) {
  const { from, text } = doc.line(Math.min(Math.max(line, 1), doc.lines));
  return from + [...text].slice(0, Math.max(column - 1, 0)).join("").length;
}

export class TextView {
  file = null;
  #view;
  #handlers;
  #places = new Map(); // the cursor and the scrolling of each file that was open

  // The `handlers` are `typed(text)`, `moved(line, column)`, `undo()` and `redo()`.
  constructor(host, handlers) {
    // In a shadow root CodeMirror needs no <style>, which the page's policy forbids.
    const root = host.attachShadow({ mode: "open" });
    this.#handlers = handlers;
    this.#view = new EditorView({ root, parent: root });
    // To the page's shortcuts, a key in here would seem to come from no field.
    host.addEventListener("keydown", (event) => event.stopPropagation());
  }

  show({ name, text, readOnly }, followsChange) {
    const view = this.#view;
    if (name !== this.file || Boolean(readOnly) !== view.state.readOnly) return this.#open(name, text, readOnly);
    const old = view.state.doc.toString();
    if (old === text) return;
    const { at, before, after } = patchBetween(old, text); // so that the cursor and the marks around it stay
    const changes = { from: at, to: at + before.length, insert: after };
    const cursor = followsChange && { selection: { anchor: at + after.length }, scrollIntoView: true };
    view.dispatch({ changes, annotations: FROM_DRAFT.of(true), ...cursor });
  }

  #open(name, text, readOnly) {
    const view = this.#view;
    this.#places.set(this.file, { anchor: view.state.selection.main.head, scroll: view.scrollSnapshot() });
    this.file = name;
    view.setState(EditorState.create({ doc: text, extensions: this.#extensions(name, Boolean(readOnly)) }));
    const { anchor = 0, scroll = EditorView.scrollIntoView(0) } = this.#places.get(name) ?? {};
    view.dispatch({ selection: { anchor: Math.min(anchor, view.state.doc.length) }, effects: scroll });
  }

  #extensions(name, isReadOnly) {
    const { undo, redo } = this.#handlers;
    const always = (action) => () => (action(), true);
    const keys = [
      { key: "Mod-z", run: always(undo), shift: always(redo) },
      { key: "Mod-y", run: always(redo) },
      { key: "F8", run: nextDiagnostic, shift: previousDiagnostic },
    ];
    const menuHistory = ({ inputType }) => {
      const action = { historyUndo: undo, historyRedo: redo }[inputType];
      action?.();
      return Boolean(action);
    };
    return [
      [theme, languageOf(name), lineNumbers(), lintGutter(), bracketMatching()],
      [highlightActiveLine(), highlightSelectionMatches(), highlightSpecialChars()],
      keymap.of([...keys, ...defaultKeymap, ...searchKeymap, indentWithTab]),
      EditorState.readOnly.of(isReadOnly),
      EditorView.contentAttributes.of({ "aria-label": `Text of ${name}. Escape and then Tab leaves it.` }),
      EditorView.domEventHandlers({ beforeinput: menuHistory }),
      EditorView.updateListener.of((update) => this.#report(update)),
    ];
  }

  #report({ state, transactions, selectionSet, docChanged }) {
    if (transactions.some((each) => each.docChanged && !each.annotation(FROM_DRAFT))) {
      this.#handlers.typed(state.doc.toString());
    }
    if (!selectionSet && !docChanged) return;
    const { head } = state.selection.main;
    const line = state.doc.lineAt(head);
    this.#handlers.moved(line.number, [...line.text.slice(0, head - line.from)].length + 1);
  }

  mark(problems) {
    const { state } = this.#view;
    const marks = problems.map(({ line, column, end_line, end_column, code, message, suggestion, is_error }) => {
      const from = offsetOf(state.doc, line, column);
      return {
        from,
        to: Math.max(from, offsetOf(state.doc, end_line, end_column)),
        severity: is_error ? "error" : "warning",
        message: [`${code} ${message}`.trim(), suggestion].filter(Boolean).join("\n"),
      };
    });
    this.#view.dispatch(setDiagnostics(state, marks));
  }

  goTo(line, column) {
    const anchor = offsetOf(this.#view.state.doc, line, column);
    this.#view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
    this.focus();
  }

  focus() {
    this.#view.focus();
  }

  clear() {
    this.file = null;
    this.#places.clear();
    this.#view.setState(EditorState.create());
  }
}
