import { graphql } from "@dugout/client/graphql";

export const listProjects = graphql("{ projects { key name } }");

export const createProject = graphql(`
  mutation ($input: CreateProjectInput!) {
    createProject(input: $input) { dailyRunLimit agents { id handle name } }
  }`);

export const updateProject = graphql(
  "mutation ($input: UpdateProjectInput!) { updateProject(input: $input) { key } }",
);

export const updateAgent = graphql(
  "mutation ($input: UpdateAgentInput!) { updateAgent(input: $input) { id } }",
);

export const createToken = graphql(
  'mutation ($actor: ID!) { createToken(actor: $actor, name: "The sample\'s script") { id secret } }',
);

export const revokeToken = graphql("mutation ($id: ID!) { revokeToken(id: $id) }");

export const createTask = graphql(
  "mutation ($input: CreateTaskInput!) { createTask(input: $input) { key } }",
);

export const claimReview = graphql(
  "mutation ($task: ID!) { claimReview(task: $task, secondReader: false) { token } }",
);

export const submitReview = graphql(`
  mutation ($input: SubmitReviewInput!) {
    submitReview(input: $input) { commit { oid message files { path patch } } }
  }`);

export const firstReview = graphql(`
  query ($task: ID!) {
    task(id: $task) { review { commit { oid message files { path patch } } } }
  }`);

export const startTrial = graphql("mutation ($input: StartTrialInput!) { startTrial(input: $input) { id } }");

export const trialProgress = graphql(
  "subscription ($project: String!) { trialProgress(project: $project) { id } }",
);

export const firstTrial = graphql(
  "query ($key: String!) { project(key: $key) { trials(first: 200) { nodes { id } } } }",
);

export const trial = graphql(`
  query ($id: ID!) {
    trial(id: $id) { id verdict overall { pValue } baseline { attempts passed } candidate { attempts passed } }
  }`);
