import { useDugout } from "@dugout/testkit/dugout";
import { statementsOf } from "@dugout/testkit/statements";
import { twoProjects } from "@dugout/testkit/two-projects";
import {
  buildClientSchema,
  type GraphQLObjectType,
  getIntrospectionQuery,
  getNamedType,
  isLeafType,
  isRequiredArgument,
} from "graphql";
import { beforeAll, expect, it } from "vitest";

// A query reads only the columns that its fields declare. Events and mutations hold whole rows, so what a field
// answers there is what it must answer when it is asked alone.

const dugout = useDugout();
const { admin } = dugout;
let schema;

beforeAll(async () => {
  await twoProjects(dugout);
  schema = buildClientSchema((await admin.raw(getIntrospectionQuery())).data);
  const blocker = await admin.createTask({ project: "OPEN", assignee: "engineer" });
  await admin.createTask({ project: "OPEN", assignee: "engineer", blockedBy: [blocker.key] });
  await admin.createTask({ project: "OPEN", assignee: "engineer", cadence: "P1D" });
  await admin.comment(blocker, "Yes", { replyTo: (await admin.comment(blocker, "Ready?")).id });
  await admin.ask(`mutation { stopRun(run: "${(await admin.runs(blocker))[0].id}") { id } }`);
});

/** A selection for each field of a type. Of an object it takes the scalars. */
function selectionsOf(typeName: string): Map<string, string> {
  const fieldsOf = (type) =>
    Object.values((type as GraphQLObjectType).getFields()).filter(
      ({ args }) => !args.some(isRequiredArgument),
    );
  return new Map(
    fieldsOf(schema.getType(typeName)).map(({ name, type }) => {
      if (isLeafType(getNamedType(type))) return [name, name];
      const scalars = fieldsOf(getNamedType(type)).filter((field) => isLeafType(getNamedType(field.type)));
      return [name, `${name} { __typename ${scalars.map((field) => field.name).join(" ")} }`];
    }),
  );
}

async function fromEvents(field: string, selection: string): Promise<any[]> {
  const { eventCursor } = await admin.ask('{ project(key: "OPEN") { eventCursor } }');
  const events = admin.subscribe(
    `subscription { taskEvents(project: "OPEN", after: "0") { cursor row: ${field} { ${selection} } } }`,
  );
  await events.next(({ cursor }) => cursor === eventCursor);
  await events.close();
  return events.received.map(({ row }) => row);
}

const project = (selection) => admin.ask(`{ project(key: "OPEN") { ${selection} } }`);
const tasks = async (selection) => (await project(`tasks { nodes { ${selection} } }`)).tasks.nodes;
const inbox = async (selection) =>
  (await admin.ask(`{ inbox(open: null) { nodes { ${selection} } } }`)).nodes;
const entries = {
  whole: (selection) => fromEvents("entry", selection),
  listed: async (selection) =>
    (await tasks(`thread { nodes { ${selection} } }`)).flatMap(({ thread }) => thread.nodes),
};

const sources = {
  Task: { whole: (selection) => fromEvents("task", selection), listed: tasks },
  Comment: entries,
  Change: entries,
  Notice: entries,
  Run: {
    whole: (selection) => fromEvents("run", selection),
    listed: async (selection) =>
      (await tasks(`runs { nodes { ${selection} } }`)).flatMap(({ runs }) => runs.nodes),
  },
  InboxItem: {
    whole: async (selection) =>
      admin.ask(`mutation ($items: [ID!]!) { markInboxRead(items: $items) { ${selection} } }`, {
        items: (await inbox("id")).map(({ id }) => id),
      }),
    listed: inbox,
  },
};

it.each(Object.keys(sources))("answers each field of %s alone as it does from a whole row", async (type) => {
  const selections = selectionsOf(type);
  const on = (selection) => `... on ${type} { id ${selection} }`;
  const whole = await sources[type].whole(on([...selections.values()].join(" ")));
  const byId = new Map<string, any>(whole.map((row) => [row?.id, row]));

  for (const [name, selection] of selections) {
    const rows = (await sources[type].listed(on(selection))).filter(({ id }) => id);
    expect(rows.length).toBeGreaterThan(0);
    expect(rows, name).toEqual(rows.map(({ id }) => ({ id, [name]: byId.get(id)[name] })));
  }
});

it("has one filter for each relation that a field selects", async () => {
  const { schema: served } = await import("./schema.ts");
  const filters = new Map<string, unknown>();
  for (const type of Object.values(served.getTypeMap()) as any[]) {
    const table = type.extensions.pothosPrismaModel;
    for (const { name, extensions } of Object.values(table ? type.getFields() : {}) as any[]) {
      const { pothosPrismaSelect: select, pothosPrismaRelationField: relation } = extensions;
      // `t.relation` makes its filter from the request.
      for (const [key, filter] of Object.entries(
        relation ? { [relation.name]: "t.relation" } : select || {},
      )) {
        expect(filter, `${type}.${name}`).toEqual(filters.get(`${table}.${key}`) ?? filter);
        filters.set(`${table}.${key}`, filter);
      }
    }
  }
  expect(filters.get("Task.runs")).toHaveProperty("where");
});

it("plans a query that comes again by the fields that its variables switch on", async () => {
  const query = `query ($long: Boolean!) {
    project(key: "OPEN") { tasks { nodes { key description @include(if: $long) } } } }`;
  for (const long of [true, false, true]) {
    const statements = await statementsOf(() => admin.ask(query, { long }));
    expect(
      statements.filter((text) => text.includes('"Task"')).map((text) => text.includes('"description"')),
    ).toEqual([long]);
  }
});
