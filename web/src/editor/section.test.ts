import { describe, expect, test } from "vitest";
import { identifier, unquote } from "../code/m";
import { join, offsetOf, type Section, split, stepsOf, withoutQuery, withQuery, withText } from "./section";

const DOCUMENT = `[Version = "1;"] section Section1;
// Orders; as they come
[Description = "a = b"] shared #"All ""orders""" =
    let Source = "x;" /* ; */ in Source;
Helper = (x) => x = 1;
// the end
`;

function parsed(document: string): Section {
  const section = split(document);
  if (!section) throw new Error(`Not a section: ${document}`);
  return section;
}

describe("a section document", () => {
  test("splits into its queries, and joins to the same text", () => {
    const section = parsed(DOCUMENT);
    expect(section.queries.map(({ name, text }) => [name, text])).toEqual([
      ['All "orders"', '    let Source = "x;" /* ; */ in Source'],
      ["Helper", "(x) => x = 1"],
    ]);
    expect(join(section)).toBe(DOCUMENT);
    expect(DOCUMENT.slice(offsetOf(section, "Helper"))).toMatch(/^\(x\) =>/);
  });

  test.each(["let a = 1 in a", "section S; shared A = 1", 'section S; shared A = "open;', "section S; shared = 1;"])(
    "%s is no list of queries",
    (text) => {
      expect(split(text)).toBeUndefined();
    },
  );

  test("keeps the semicolon out of a last comment", () => {
    const edited = withText(parsed("section S; A = 1; B = 2;"), "A", "3 // three");
    expect(parsed(join(edited)).queries.map((query) => query.name)).toEqual(["A", "B"]);
  });

  test("gains and loses queries without touching the others", () => {
    const edited = join(withoutQuery(withQuery(parsed(DOCUMENT), "each", "1"), "Helper"));
    expect(edited).toBe(`${DOCUMENT.replace("Helper = (x) => x = 1;\n", "")}\nshared #"each" = 1;\n`);
  });
});

test("steps are the variables of the outermost let", () => {
  const text = 'let A = [in = 1, b = 2], #"B, too" = let c = 1, d = 2 in c, E = f(A, g = 1) in let z = 1 in z';
  expect(stepsOf(text).map(({ name, from, to }) => [name, text.slice(from, to)])).toEqual([
    ["A", "A = [in = 1, b = 2],"],
    ["B, too", '#"B, too" = let c = 1, d = 2 in c,'],
    ["E", "E = f(A, g = 1)"],
  ]);
  expect(stepsOf("(x) => let a = x in a")).toEqual([]);
});

test.each(["Plain", "Table.Name", "two words", 'a "quote"', "#(lf)", "let", "1st", "Größe"])(
  "the name %s survives being written",
  (name) => {
    expect(unquote(identifier(name))).toBe(name);
  },
);
