import { graphql, type ResultOf } from "../api/graphql.ts";

export const Settings = graphql(`
  fragment ProjectSettings on Project {
    id key name timeZone approveCoachChanges requireReview dailyRunLimit dailyTokenLimit setupCommand viewerCanAdminister
    limits {
      attempts handOffs idleHeartbeats logDays logMegabytes uploadMegabytes runMinutes runSteps taskTokens
      retrospectiveEveryDays retrospectiveWindowDays effortRuns effortPercent fanOutSubtasks lookAlikeTasks
      unreadDocuments reworkTimes repeatPercent findings
    }
    repositories { name isMain url forge apiUrl username defaultBranch hasToken agentsMayMerge setupCommand }
  }
`);

export type Settings = ResultOf<typeof Settings>;

export type Repository = Settings["repositories"][number];

export const SettingsQuery = graphql(
  `query Settings($key: String!) { project(key: $key) { ...ProjectSettings } }`,
  [Settings],
);

export const UpdateProject = graphql(
  `mutation UpdateProject($input: UpdateProjectInput!) { updateProject(input: $input) { ...ProjectSettings budgetLevel budgetText } }`,
  [Settings],
);
