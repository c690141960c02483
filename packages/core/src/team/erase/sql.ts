import type { Table } from "../../kernel/index.ts";
import { joined, type Sql, sql, verbatim } from "../../kernel/store/sql.ts";
import { ownership } from "./ownership.ts";

interface AnyTies {
  of?: Record<string, Table | Table[]>;
  mentions?: Record<string, Table>;
  lists?: Record<string, Table>;
  inherited?: true;
}

const tiesOf = (table: Table): AnyTies => ownership[table] as AnyTies;
const quoted = (name: string): Sql => verbatim(`"${name}"`);

/**
 * The statements that delete some tasks or a project with all that is theirs, made from `ownership`. They are parts of
 * one write and so all see the rows as they were. None changes a row that another deletes.
 */
class Erasure {
  constructor(
    private readonly root: "Task" | "Project",
    private readonly ids: string[],
    private readonly heirId: string,
  ) {}

  get statements(): Sql[] {
    return (Object.keys(ownership) as Table[]).flatMap((table) => {
      // The draft deletes a project's own row, and so moves the directory's version.
      if (table === "Project") return [];
      const [doomed, update] = [this.doomed(table), this.update(table)];
      return [
        ...(doomed ? [sql`DELETE FROM ${quoted(table)} WHERE ${doomed}`] : []),
        ...(update ? [update] : []),
      ];
    });
  }

  /** The condition on a table's rows that go. Undefined where none does. */
  private doomed(table: Table): Sql | undefined {
    if (table === this.root) return sql`id = ANY(${this.ids})`;
    const owners = Object.entries(tiesOf(table).of ?? {});
    // A row of a task is of that task's project, and an OR with the way through its task would use no index.
    const ways =
      this.root === "Project" && owners.some(([column]) => column === "projectId")
        ? owners.filter(([, owner]) => owner !== "Task")
        : owners;
    const conditions = ways.flatMap(([column, owner]) =>
      [owner].flat().flatMap((each) => this.names(quoted(column), each) ?? []),
    );
    return conditions.length > 0 ? joined(conditions, " OR ") : undefined;
  }

  /** Whether a value is the id of a row of `table` that goes. */
  private names(value: Sql, table: Table): Sql | undefined {
    if (table === this.root) return sql`${value} = ANY(${this.ids})`;
    const doomed = this.doomed(table);
    return doomed && sql`${value} IN (SELECT id FROM ${quoted(table)} WHERE ${doomed})`;
  }

  /** One for all columns, since a statement changes a row only once. */
  private update(table: Table): Sql | undefined {
    const { mentions = {}, lists = {}, inherited } = tiesOf(table);
    const changes: { set: Sql; where: Sql }[] = [];
    for (const [name, other] of Object.entries(mentions)) {
      const [column, where] = [quoted(name), this.names(quoted(name), other)];
      if (where)
        changes.push({ set: sql`${column} = CASE WHEN ${where} THEN NULL ELSE ${column} END`, where });
    }
    for (const [name, other] of Object.entries(lists)) {
      const [column, goes] = [quoted(name), this.names(sql`item`, other)];
      if (!goes) continue;
      changes.push({
        set: sql`${column} = ARRAY(SELECT item FROM unnest(${column}) item WHERE NOT ${goes})`,
        where: sql`${column} <> '{}' AND EXISTS (SELECT FROM unnest(${column}) item WHERE ${goes})`,
      });
    }
    const orphaned = inherited && this.names(sql`"projectId"`, "Project");
    if (orphaned) {
      const set = sql`"projectId" = CASE WHEN ${orphaned} THEN ${this.heirId} ELSE "projectId" END`;
      changes.push({ set, where: orphaned });
    }
    if (changes.length === 0) return undefined;
    return sql`
      UPDATE ${quoted(table)} SET ${joined(
        changes.map(({ set }) => set),
        ", ",
      )}
      WHERE (${joined(
        changes.map(({ where }) => where),
        " OR ",
      )}) AND (${this.doomed(table) ?? sql`false`}) IS NOT TRUE`;
  }
}

/** In an object, since they are several statements and not one that could be prepared by itself. */
export const erasing = {
  tasks: (ids: string[], heirId: string): Sql[] => new Erasure("Task", ids, heirId).statements,
  project: (id: string, heirId: string): Sql[] => new Erasure("Project", [id], heirId).statements,
};
