import { createContext, useContext } from "react";
import { graphql, type ResultOf } from "../api/graphql.ts";

export const ViewerQuery = graphql(`
  query Viewer {
    viewer { __typename id handle name ... on Person { globalAdmin } }
    projects { id key name viewerCanEditTasks }
    withArchived: projects(includeArchived: true) { id key name archived }
  }
`);

export type Viewer = Extract<ResultOf<typeof ViewerQuery>["viewer"], { __typename: "Person" }> &
  Pick<ResultOf<typeof ViewerQuery>, "projects" | "withArchived">;

export const ViewerContext = createContext<Viewer | undefined>(undefined);

/** The person who is signed in, and the projects that they can see. */
export function useViewer(): Viewer {
  return useContext(ViewerContext) as Viewer;
}
