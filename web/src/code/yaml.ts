import { type Document, isCollection, isMap, isScalar, parseDocument, visit } from "yaml";
import { isMapping, type Mapping } from "./values";

/** Undefined if the text is not YAML, or not a mapping. */
export function readYaml(yaml: string): Mapping | undefined {
  const document = parseDocument(yaml);
  if (document.errors.length > 0) return undefined;
  try {
    const value: unknown = document.toJS() ?? {};
    return isMapping(value) ? value : undefined;
  } catch {
    // An alias without its anchor.
    return undefined;
  }
}

const same = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);

const LONGEST_INLINE = 72;

/** Short lists and mappings of plain values go on one line, as people write them. */
function nodeFor(document: Document, value: unknown) {
  const node = document.createNode(value, { aliasDuplicateObjects: false });
  visit(node, (_, inner) => {
    if (isCollection(inner)) inner.flow = fitsOnALine(inner.toJSON() as object);
  });
  return node;
}

const fitsOnALine = (value: object) =>
  JSON.stringify(value).length <= LONGEST_INLINE && !Object.values(value).some(isMapping);

function patch(document: Document, node: unknown, before: unknown, after: unknown): unknown {
  if (same(before, after)) return node;
  if (isScalar(node) && typeof node.value === typeof after && after !== null) {
    node.value = after;
    return node;
  }
  if (!isMap(node) || !isMapping(before) || !isMapping(after)) return nodeFor(document, after);
  const keyOf = (pair: { key: unknown }) => String(isScalar(pair.key) ? pair.key.value : pair.key);
  const pairs = node.items;
  node.items = Object.entries(after)
    .filter(([, value]) => value !== undefined)
    .map(([key, value], i) => {
      const renamed = pairs[i] && !Object.hasOwn(after, keyOf(pairs[i])) ? pairs[i] : undefined;
      const pair = pairs.find((old) => keyOf(old) === key) ?? renamed;
      if (!pair) return document.createPair(key, nodeFor(document, value));
      const patched = pair.clone();
      patched.value = patch(document, pair.value, before[keyOf(pair)], value);
      if (isScalar(patched.key) && keyOf(pair) !== key) patched.key.value = key;
      return patched;
    });
  if (node.flow && !fitsOnALine(after)) node.flow = false;
  return node;
}

/** Writes a value over a YAML text. What is unchanged keeps its comments and its spelling. */
export function writeYaml(yaml: string, value: Mapping): string {
  const document: Document = parseDocument(yaml);
  const root = patch(document, document.contents, document.toJS(), value);
  if (isMap(root)) {
    root.flow = false;
    document.contents = root;
  }
  return document.toString({ lineWidth: 0, flowCollectionPadding: false });
}
