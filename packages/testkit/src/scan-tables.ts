import { runSql } from "./cluster.ts";

/** Each `Table.column` in which any row has one of these ASCII words, in any case: as text, in JSON, or as bytes. */
export async function columnsHolding(databaseUrl: string, ...words: string[]): Promise<string[]> {
  const columns = await runSql(
    databaseUrl,
    `SELECT table_name AS table, column_name AS column, data_type AS type FROM information_schema.columns
     WHERE table_schema = current_schema()`,
  );
  const searches = columns.map(({ table, column, type }) => {
    const text = type === "bytea" ? `encode("${column}", 'escape')` : `"${column}"::text`;
    return `SELECT '${table}.${column}' AS place WHERE EXISTS (SELECT FROM "${table}" WHERE ${text} ILIKE ANY($1))`;
  });
  const patterns = words.flatMap(spellingsOf).map((word) => `%${word.replace(/[\\%_]/g, "\\$&")}%`);
  const found = await runSql(databaseUrl, searches.join(" UNION ALL "), [patterns]);
  return found.map(({ place }) => place).sort();
}

/** Plain, escaped for JSON once and twice, in JSON's `\u` escapes, and in the hexadecimal in which COPY writes bytes. */
export function spellingsOf(word: string): string[] {
  const escaped = (text: string) => JSON.stringify(text).slice(1, -1);
  const codes = [...word].map((letter) => `\\u${letter.charCodeAt(0).toString(16).padStart(4, "0")}`);
  return [word, escaped(word), escaped(escaped(word)), codes.join(""), Buffer.from(word).toString("hex")];
}
