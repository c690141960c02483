const project = (key: string): string => `/p/${key}`;

/** Every address of the client. Projects, tasks and agents are named by key or handle. */
export const paths = {
  home: "/",
  runs: "/runs",
  runners: "/runners",
  signIn: "/sign-in",
  welcome: "/welcome",
  newProject: "/projects/new",
  inbox: "/inbox",
  search: (text: string): string => `/search?q=${encodeURIComponent(text)}`,
  account: "/account",
  settings: "/settings",
  explorer: "/graphiql",
  board: project,
  list: (key: string): string => `${project(key)}/list`,
  task: (key: string, entry?: string): string => `/tasks/${key}${entry ? `#${entry}` : ""}`,
  /** With `since`, only what has changed since that commit. */
  review: (key: string, { since, file }: { since?: string; file?: string } = {}): string =>
    `/tasks/${key}/review${since ? `?since=${since}` : ""}${file ? `#${encodeURIComponent(file)}` : ""}`,
  run: (key: string, id: string): string => `${project(key)}/runs/${id}`,
  agents: (key: string): string => `${project(key)}/agents`,
  agent: (key: string, handle: string): string => `${project(key)}/agents/${handle}`,
  /** Of an agent that works in this project. The CEO and the Coach have their pages in HQ. */
  agentAt: (key: string, handle: string): string =>
    paths.agent(["ceo", "coach"].includes(handle) ? "HQ" : key, handle),
  memory: (key: string): string => `${project(key)}/memory`,
  /** `path` is from the memory's root: projects/web/docs/setup.md. */
  file: (path: string): string =>
    `${project(path.split("/")[1]?.toUpperCase() ?? "")}/memory?path=${encodeURIComponent(path)}`,
  commit: (key: string, oid: string): string => `${project(key)}/commits/${oid}`,
  coach: (key: string): string => `${project(key)}/coach`,
  trials: (key: string): string => `${project(key)}/trials`,
  trial: (key: string, id: string): string => `${project(key)}/trials/${id}`,
  cases: (key: string): string => `${project(key)}/cases`,
  /** A case's id is its path in the memory. */
  case: (id: string): string => paths.file(id).replace("/memory?", "/cases?"),
  import: (key: string): string => `${project(key)}/import`,
  budget: (key: string): string => `${project(key)}/settings?tab=limits`,
  projectSettings: (key: string): string => `${project(key)}/settings`,
};
