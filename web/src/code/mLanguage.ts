import type { Completion, CompletionContext } from "@codemirror/autocomplete";
import { EditorState, type Extension } from "@codemirror/state";
import { highlightingFor } from "@codemirror/language";
import { Decoration, EditorView } from "@codemirror/view";
import { type Tag, tags } from "@lezer/highlight";
import { identifier, KEYWORDS, type Token, tokenize } from "./m";

export interface Vocabulary {
  library: readonly { name: string; signature: string }[];
  /** Queries and steps. */
  names: readonly string[];
  columns: readonly string[];
}

const TAGS: Partial<Record<Token["kind"], Tag>> = {
  comment: tags.comment,
  text: tags.string,
  keyword: tags.keyword,
  number: tags.number,
};

const tagOf = ({ kind, text }: Token) =>
  kind === "name" && /^[A-Z]\w*\.\w/.test(text) ? tags.standard(tags.variableName) : TAGS[kind];

const colouring = EditorView.decorations.compute(["doc"], (state) =>
  Decoration.set(
    tokenize(state.doc.toString()).flatMap((token) => {
      const tag = tagOf(token);
      const style = tag && highlightingFor(state, [tag]);
      return style ? Decoration.mark({ class: style }).range(token.from, token.to) : [];
    }),
  ),
);

function complete(context: CompletionContext, { library, names, columns }: Vocabulary) {
  const last = tokenize(context.state.sliceDoc(0, context.pos)).at(-1);
  if (last?.to === context.pos && ["comment", "text", "number"].includes(last.kind)) return null;
  const field = context.matchBefore(/\[[\p{L}\p{N}_ ]*/u);
  if (field) return { from: field.from + 1, options: columns.map((label) => ({ label, apply: identifier(label) })) };
  const word = context.matchBefore(/[\p{L}_][\p{L}\p{N}_.]*/u);
  if (!word && !context.explicit) return null;
  const options: Completion[] = [
    ...names.map((label) => ({ label, apply: identifier(label), boost: 2 })),
    ...KEYWORDS.map((label) => ({ label, boost: 1 })),
    ...library.map(({ name, signature }) => ({ label: name, info: signature })),
  ];
  return { from: word?.from ?? context.pos, options, validFor: /^[\p{L}\p{N}_.]*$/u };
}

/** @param vocabulary asked at each completion, so that it can change while the editor stays as it is */
export function mLanguage(vocabulary: () => Vocabulary): Extension {
  const data = [
    {
      autocomplete: (context: CompletionContext) => complete(context, vocabulary()),
      commentTokens: { line: "//" },
      closeBrackets: { brackets: ["(", "[", "{", '"'] },
    },
  ];
  return [colouring, EditorState.languageData.of(() => data)];
}
