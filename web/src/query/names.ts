export const sqlName = (name: string) => `"${name.replaceAll('"', '""')}"`;

export const selectAll = (dataflow: string, entity: string) =>
  `SELECT *\nFROM ${sqlName(dataflow)}.${sqlName(entity)}\nLIMIT 1000`;
