import { expect, test } from "vitest";
import { standingOf, uploadPlace } from "./places";

const MAP = { "C:\\Users\\ana": "old", "C:\\Users\\ana\\Data\\": "data", legacy: "db.example.com:5432" };
const GRANT = { paths: ["/srv/share"], hosts: ["*.example.com"] };

test("files of one name from two folders are uploaded to two places", () => {
  const [first, second] = ["C:\\2023\\sales.csv", "C:\\2024\\Sales.csv"];
  const map = { [first]: "data/Flow/sales.csv" };
  const files = ["data/Flow/sales.csv"];
  expect(uploadPlace(second, "data/Flow", "Sales.csv", map, files)).toBe("data/Flow 2/Sales.csv");
  expect(uploadPlace(first, "data/Flow", "sales.csv", map, files)).toBe("data/Flow/sales.csv");
  const shared = { ...map, [second]: "data/Flow/sales.csv" };
  expect(uploadPlace(first, "data/Flow", "sales.csv", shared, files)).toBe("data/Flow 2/sales.csv");
});

test.each([
  ["FILE", "c:\\users\\ana\\Data\\Orders.csv", "data/Orders.csv", "uploaded"],
  ["FOLDER", "C:\\Users\\ana\\Data", "data", "uploaded"],
  ["FILE", "C:\\Users\\ana\\Database\\x.csv", "old/Database/x.csv", "missing"],
  ["FILE", "D:\\x.csv", "D:\\x.csv", "missing"],
  ["FILE", "/srv/shared/x.csv", "/srv/shared/x.csv", "forbidden"],
  ["SERVER", "legacy", "db.example.com:5432", "allowed"],
  ["URL", "https://example.org/a", "https://example.org/a", "forbidden"],
] as const)("%s %s is read from %s, which is %s", (address, location, place, verdict) => {
  expect(standingOf(address, location, MAP, ["data/Orders.csv"], GRANT)).toMatchObject({ place, verdict });
});
