import { acceptCompletion, autocompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, HighlightStyle, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { lintKeymap, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { Annotation, Compartment, EditorState, type Extension } from "@codemirror/state";
import { Decoration, EditorView, keymap, lineNumbers, placeholder as placeholderText } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { useEffect, useEffectEvent, useRef } from "react";
import "./code.css";

export interface Span {
  from: number;
  to: number;
}

export interface Mark extends Span {
  message: string;
}

interface Props {
  label: string;
  value: string;
  onChange: (value: string) => void;
  /** Keep it the same between renders. */
  language: Extension;
  readOnly?: boolean;
  placeholder?: string;
  /** The number of the first line, where the text is part of a file. */
  firstLine?: number;
  problems?: readonly Mark[];
  /** Shaded, and scrolled to when its name changes. */
  highlight?: Span & { name: string };
}

const colours = HighlightStyle.define([
  { tag: [tags.keyword, tags.null, tags.bool], color: "var(--violet)" },
  { tag: tags.string, color: "var(--good)" },
  { tag: tags.number, color: "var(--warn)" },
  { tag: tags.comment, color: "var(--muted)", fontStyle: "italic" },
  { tag: [tags.standard(tags.variableName), tags.propertyName, tags.typeName], color: "var(--info)" },
]);

const basics = [
  history(),
  bracketMatching(),
  closeBrackets(),
  autocompletion({ icons: false }),
  indentUnit.of("    "),
  syntaxHighlighting(colours),
  EditorView.lineWrapping,
  // Tab indents nothing, so that the keyboard can leave the editor.
  keymap.of([
    { key: "Tab", run: acceptCompletion },
    ...closeBracketsKeymap,
    ...defaultKeymap,
    ...historyKeymap,
    ...searchKeymap,
    ...lintKeymap,
  ]),
];

const settings = new Compartment();
const shading = new Compartment();
const fromOutside = Annotation.define<boolean>();

export function CodeEditor({
  label,
  value,
  onChange,
  language,
  readOnly = false,
  placeholder = "",
  firstLine = 1,
  problems,
  highlight,
}: Props) {
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(undefined);
  const changed = useEffectEvent(onChange);
  const firstText = useEffectEvent(() => value);

  useEffect(() => {
    const listener = EditorView.updateListener.of((update) => {
      const typed = update.docChanged && !update.transactions.some((change) => change.annotation(fromOutside));
      if (typed) changed(update.state.doc.toString());
    });
    const created = new EditorView({
      parent: parent.current ?? undefined,
      doc: firstText(),
      extensions: [basics, settings.of([]), shading.of([]), listener],
    });
    view.current = created;
    return () => created.destroy();
  }, []);

  useEffect(() => {
    view.current?.dispatch({
      effects: settings.reconfigure([
        language,
        lineNumbers({ formatNumber: (line) => String(line + firstLine - 1) }),
        EditorState.readOnly.of(readOnly),
        placeholderText(placeholder),
        EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
      ]),
    });
  }, [language, readOnly, placeholder, firstLine, label]);

  useEffect(() => {
    const editor = view.current;
    if (editor && editor.state.doc.toString() !== value) {
      editor.dispatch({
        changes: { from: 0, to: editor.state.doc.length, insert: value },
        annotations: fromOutside.of(true),
      });
    }
  }, [value]);

  useEffect(() => {
    const editor = view.current;
    if (!editor || !problems) return;
    const within = (at: number) => Math.max(0, Math.min(at, editor.state.doc.length));
    editor.dispatch(
      setDiagnostics(
        editor.state,
        problems.map(({ from, to, message }) => ({ from: within(from), to: within(to), message, severity: "error" })),
      ),
    );
  }, [problems]);

  const { from = 0, to = 0, name } = highlight ?? {};
  useEffect(() => {
    const shaded = EditorView.decorations.compute(["doc"], ({ doc }) => {
      const lineAt = (at: number) => doc.lineAt(Math.min(at, doc.length)).number;
      const lines = Array.from({ length: to > from ? lineAt(to) - lineAt(from) + 1 : 0 }, (_, i) =>
        doc.line(lineAt(from) + i),
      );
      return Decoration.set(lines.map((line) => Decoration.line({ class: "shaded" }).range(line.from)));
    });
    view.current?.dispatch({ effects: shading.reconfigure(shaded) });
  }, [from, to]);

  const reveal = useEffectEvent(() => {
    const editor = view.current;
    if (editor && !editor.hasFocus)
      editor.dispatch({ effects: EditorView.scrollIntoView(Math.min(from, editor.state.doc.length)) });
  });
  useEffect(() => reveal(), [name]);

  return <div ref={parent} className="code-editor" />;
}
