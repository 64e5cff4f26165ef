// How the text pane colours and indents YAML, and the text of IEC 61131-3.

import { yaml } from "@codemirror/lang-yaml";
import { HighlightStyle, indentUnit, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { tags } from "@lezer/highlight";

const words = (text) => new Set(text.split(/\s+/));
const KEYWORDS = words(`PROGRAM FUNCTION FUNCTION_BLOCK TYPE STRUCT ARRAY OF CONFIGURATION RESOURCE TASK WITH AT CONSTANT
  RETAIN NON_RETAIN PERSISTENT IF THEN ELSIF ELSE CASE FOR TO BY DO WHILE REPEAT UNTIL EXIT CONTINUE RETURN AND OR XOR
  NOT MOD AND_THEN OR_ELSE INITIAL_STEP STEP TRANSITION FROM ACTION VAR VAR_INPUT VAR_OUTPUT VAR_IN_OUT VAR_TEMP
  VAR_EXTERNAL VAR_GLOBAL VAR_STAT VAR_INST VAR_CONFIG VAR_ACCESS`);
const TYPES = words(`BOOL SINT INT DINT LINT USINT UINT UDINT ULINT BYTE WORD DWORD LWORD REAL LREAL TIME LTIME DATE TOD
  TIME_OF_DAY DT DATE_AND_TIME STRING WSTRING CHAR WCHAR`);
const CLOSERS = { "(*": "*)", "/*": "*/", "{": "}" };

function comment(stream, state) {
  if (stream.skipTo(state.closer)) state.closer = stream.match(state.closer) && "";
  else stream.skipToEnd();
  return "comment";
}

function word(text) {
  if (KEYWORDS.has(text.replace(/^END_/, ""))) return "keyword";
  if (text === "TRUE" || text === "FALSE") return "number";
  return TYPES.has(text) ? "typeName" : null;
}

function token(stream, state) {
  if (state.closer) return comment(stream, state);
  if (stream.match(/^(\(\*|\/\*|\{)/)) {
    state.closer = CLOSERS[stream.current()];
    return comment(stream, state);
  }
  if (stream.match(/^\/\/.*/)) return "comment";
  if (stream.match(/^('(\$.|[^'$])*'?|"(\$.|[^"$])*"?)/)) return "string";
  if (stream.match(/^(%[IQM][\w.*]*|\w+#[\w.#+-]+|\d[\d_]*(\.\d+)?(e[+-]?\d+)?)/i)) return "number";
  if (stream.match(/^[\p{L}_][\p{L}\d_]*/u)) return word(stream.current().toUpperCase());
  stream.next();
  return null;
}

const iec = StreamLanguage.define({
  name: "iec",
  startState: () => ({ closer: "" }),
  token,
  languageData: { commentTokens: { line: "//", block: { open: "(*", close: "*)" } } },
});

const colours = syntaxHighlighting(
  HighlightStyle.define([
    { tag: tags.comment, color: "#5b6b7e", fontStyle: "italic" },
    { tag: [tags.keyword, tags.propertyName], color: "#0f4691", fontWeight: "600" },
    { tag: tags.typeName, color: "#6b2fa0" },
    { tag: tags.string, color: "#0b6b39" },
    { tag: tags.number, color: "#9a4a00" },
  ]),
);

export const languageOf = (file) => [/\.(ya?ml|json)$/i.test(file) ? yaml() : iec, indentUnit.of("  "), colours];
