// Which code may import which. Imports of types count too. `npm run lint` leaves out tests and their kit.

/** The layers of packages/core, lowest first. Each imports only those before it. */
const layers = [
  "kernel",
  "board",
  "memory",
  "runs",
  "credentials",
  "search",
  "webhooks",
  "notifications",
  "workspaces",
  "coach",
  "trials",
  "team",
  "runners",
  "exporting",
  "importing",
  "schedule",
];

/** Each package, and those that it may import. */
const packages = {
  "packages/client": [],
  "packages/memory": [],
  "packages/core": ["packages/memory"],
  "packages/schema": ["packages/core", "packages/memory"],
  "packages/runtime": ["packages/core", "packages/memory"],
  "packages/eval": ["packages/core", "packages/memory"],
  "apps/server": ["client", "memory", "core", "schema", "runtime", "eval"].map((name) => `packages/${name}`),
};

const core = "^packages/core/src/";
const anyOf = (names) => `(?:${names.join("|")})`;

const forbidden = [
  ...Object.entries(packages).map(([folder, lower]) => ({
    name: "upward-package",
    comment: `${folder} may import ${lower.join(", ") || "no other package"}.`,
    from: { path: `^${folder}/` },
    to: { path: "^(?:apps|packages)/", pathNot: `^${anyOf([folder, ...lower])}/` },
  })),
  {
    name: "past-package-entry",
    comment: "Import another package by its name, and only what its package.json exports.",
    from: { path: "^((?:apps|packages)/[^/]+)/" },
    to: { path: "^(?:apps|packages)/", pathNot: "^$1/", dependencyTypes: ["local"] },
  },
  ...layers.map((layer, index) => ({
    name: "upward-layer",
    comment: `${layer} may import only the layers below it. A higher one attaches through a reaction.`,
    from: { path: `${core}${layer}/` },
    to: { path: core, pathNot: `${core}${anyOf([...layers.slice(0, index + 1), "generated"])}/` },
  })),
  {
    name: "past-layer-index",
    comment: "Import another layer through its index.ts.",
    from: { path: `${core}([^/]+)` },
    to: {
      path: `${core}[^/]+/`,
      pathNot: [`${core}(?:$1|generated)/`, `${core}[^/]+/index\\.ts$`, `${core}kernel/store/sql\\.ts$`],
    },
  },
  {
    name: "sql-tag",
    comment: "SQL belongs in the store or in a sql.ts. Use Prisma, or name the statement there.",
    from: { pathNot: [`${core}kernel/store/`, "/sql\\.ts$"] },
    to: { path: `${core}kernel/store/sql\\.ts$` },
  },
  {
    name: "unlisted-folder",
    comment: "Give a new package or layer its place in .dependency-cruiser.js.",
    from: {
      path: "^(?:apps|packages)/",
      pathNot: [
        `^${anyOf(Object.keys(packages).filter((folder) => folder !== "packages/core"))}/`,
        `${core}(?:${anyOf([...layers, "generated"])}/|[^/]+$)`,
      ],
    },
    to: {},
  },
  {
    name: "unresolved",
    comment: "No other rule can judge an import that leads nowhere.",
    from: {},
    to: { path: "^(?:\\.|@dugout/)", couldNotResolve: true },
  },
];

export default {
  forbidden: forbidden.map((rule) => ({ ...rule, severity: "error" })),
  options: {
    // TypeScript 7 has no API to parse with. swc cannot tell an import of types, so cycles are left to Biome, which can.
    parser: "swc",
    doNotFollow: { path: ["node_modules", "/generated/"] },
    enhancedResolveOptions: { exportsFields: ["exports"], conditionNames: ["import", "node", "default"] },
  },
};
