import { useRouter } from "next/router";
import { createContext, useContext } from "react";
import { graphql, type ResultOf } from "../api/graphql.ts";

export const ProjectQuery = graphql(`
  query Project($key: String!) {
    project(key: $key) {
      id key name timeZone archived
      labels { __typename id name colour }
      members { role person { __typename id handle name } }
      viewerCanComment viewerCanEditTasks viewerCanSteer viewerCanCancelOutright viewerCanAdminister
      agents { __typename id handle name connected runner { id } }
      reviewers { __typename id handle name }
      repositories { name }
      mentionable { __typename id handle name }
    }
  }
`);

export type Project = ResultOf<typeof ProjectQuery>["project"];

export const ProjectContext = createContext<Project | undefined>(undefined);

/** For pages under /p/ and /tasks/, which are shown once their project is known. */
export function useProject(): Project {
  return useContext(ProjectContext) as Project;
}

/** The key of the project that the address is in, if it is in one. */
export function useProjectKey(): string | undefined {
  const { pathname, query } = useRouter();
  if (pathname.startsWith("/p/")) return String(query.project).toUpperCase();
  if (pathname.startsWith("/tasks/")) return String(query.task).replace(/-\d+$/, "").toUpperCase();
  return undefined;
}

const LAST = "dugout:project";

export function rememberProject(key: string): void {
  localStorage.setItem(LAST, key);
}

/** Where someone was last, or else the first project that is not HQ. */
export function homeProject<Each extends { key: string }>(projects: readonly Each[]): Each | undefined {
  const last = localStorage.getItem(LAST);
  return projects.find(({ key }) => key === last) ?? projects.find(({ key }) => key !== "HQ");
}
