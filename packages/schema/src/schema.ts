import type { GraphQLSchema } from "graphql";
import { builder } from "./builder.ts";
import "./error-codes.ts";

import "./agents/agent-memory.ts";
import "./agents/agent-mutations.ts";
import "./agents/agent-settings.ts";

import "./attachments/attachment.ts";

import "./coach/history.ts";
import "./coach/retrospective.ts";
import "./coach/rule-record.ts";
import "./coach/submit-review.ts";
import "./coach/own-session.ts";

import "./credentials/credential-mutations.ts";

import "./inbox/inbox.ts";

import "./memory/import-memory.ts";
import "./memory/memory-mutations.ts";
import "./memory/mirror.ts";
import "./memory/share.ts";
import "./memory/project-memory.ts";

import "./notifications/notifications.ts";

import "./people/account.ts";
import "./people/audit.ts";
import "./people/people-mutations.ts";
import "./people/rights.ts";
import "./people/sign-in-link.ts";
import "./people/tokens.ts";

import "./projects/deleting.ts";
import "./projects/project-mutations.ts";
import "./projects/storage.ts";
import "./projects/settings-changed.ts";

import "./threads/comment-edits.ts";

import "./runners/runner-mutations.ts";
import "./runners/runner-protocol.ts";
import "./runners/runner-request.ts";

import "./runs/costs.ts";
import "./runs/overview.ts";
import "./runs/run-mutations.ts";

import "./search/search.ts";

import "./tasks/imported.ts";
import "./tasks/labels.ts";
import "./tasks/task-events.ts";
import "./tasks/task-lists.ts";
import "./tasks/task-mutations.ts";
import "./tasks/views.ts";

import "./threads/line-comment.ts";
import "./trials/case.ts";
import "./trials/trial-mutations.ts";

import "./webhooks/webhook.ts";

import "./workspaces/branch.ts";
import "./workspaces/checks.ts";
import "./workspaces/grants.ts";
import "./workspaces/issues.ts";

export const schema: GraphQLSchema = builder.toSchema();
