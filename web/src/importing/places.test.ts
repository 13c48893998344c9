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
  ["File", "c:\\users\\ana\\Data\\Orders.csv", "data/Orders.csv", "uploaded"],
  ["Folder", "C:\\Users\\ana\\Data", "data", "uploaded"],
  ["File", "C:\\Users\\ana\\Database\\x.csv", "old/Database/x.csv", "missing"],
  ["File", "D:\\x.csv", "D:\\x.csv", "missing"],
  ["File", "/srv/shared/x.csv", "/srv/shared/x.csv", "forbidden"],
  ["PostgreSql", "legacy", "db.example.com:5432", "allowed"],
  ["Web", "https://example.org/a", "https://example.org/a", "forbidden"],
])("%s %s is read from %s, which is %s", (type, location, place, verdict) => {
  expect(standingOf(type, location, MAP, ["data/Orders.csv"], GRANT)).toMatchObject({ place, verdict });
});
