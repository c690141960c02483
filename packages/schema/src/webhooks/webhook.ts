import { WebhookFormat } from "@dugout/core/enums";
import {
  type Backlog,
  backlogOf,
  createWebhook,
  type DeliveryTry,
  deleteWebhook,
  listWebhooks,
  type NewWebhook,
  recentTries,
  renameWebhook,
  testWebhook,
} from "@dugout/core/webhooks";
import { builder } from "../builder.ts";
import { ProjectType } from "../projects/project.ts";

const WebhookFormatType = builder.enumType(WebhookFormat, { name: "WebhookFormat" });

const BacklogType = builder.objectRef<Backlog>("WebhookBacklog").implement({
  fields: (t) => ({
    count: t.exposeInt("count", { description: "Messages that the receiver has not acknowledged yet." }),
    lastError: t.exposeString("lastError", { nullable: true }),
  }),
});

const TryType = builder.objectRef<DeliveryTry>("WebhookDelivery").implement({
  fields: (t) => ({
    id: t.exposeID("id"),
    at: t.expose("at", { type: "DateTime" }),
    type: t.exposeString("type", { nullable: true, description: "The message's, such as `inbox.question`." }),
    error: t.exposeString("error", { nullable: true, description: "Null where the receiver took it." }),
  }),
});

const WebhookType = builder.prismaObject("Webhook", {
  fields: (t) => ({
    id: t.exposeID("id"),
    name: t.exposeString("name", { nullable: true }),
    recentDeliveries: t.field({
      type: [TryType],
      description: "The last 20 tries, newest first.",
      resolve: (webhook, _, { core }) => recentTries(core, webhook),
    }),
    origin: t.exposeString("origin", {
      description: "The rest of its address may be a secret, and cannot be read.",
    }),
    project: t.field({
      type: ProjectType,
      nullable: true,
      description: "Null for all projects.",
      resolve: ({ projectId }, _, { viewer }) => (projectId ? viewer.directory.project(projectId) : null),
    }),
    format: t.expose("format", { type: WebhookFormatType }),
    inbox: t.exposeBoolean("inbox"),
    taskEvents: t.exposeBoolean("taskEvents"),
    backlog: t.field({ type: BacklogType, resolve: (webhook, _, caller) => backlogOf(caller, webhook) }),
    createdAt: t.expose("createdAt", { type: "DateTime" }),
  }),
});

const NewWebhookType = builder.objectRef<NewWebhook>("NewWebhook").implement({
  fields: (t) => ({
    webhook: t.expose("webhook", { type: WebhookType }),
    secret: t.exposeString("secret", { description: "Verifies the signatures. Shown this once." }),
  }),
});

const CreateWebhookInput = builder.inputType("CreateWebhookInput", {
  fields: (t) => ({
    url: t.string({ required: true }),
    name: t.string(),
    project: t.string({ description: "All projects unless given." }),
    format: t.field({ type: WebhookFormatType, defaultValue: "JSON" }),
    inbox: t.boolean({ defaultValue: true }),
    taskEvents: t.boolean({ defaultValue: false }),
  }),
});

builder.queryField("webhooks", (t) =>
  t.field({
    type: [WebhookType],
    description: "For global admins.",
    resolve: (_, __, { viewer }) => listWebhooks(viewer),
  }),
);

builder.mutationFields((t) => ({
  createWebhook: t.field({
    type: NewWebhookType,
    description:
      "Sends inbox items or task events to an address. Its secret is shown only now. For global admins.",
    args: { input: t.arg({ type: CreateWebhookInput, required: true }) },
    resolve: (_, { input }, caller) => createWebhook(caller, input),
  }),
  renameWebhook: t.field({
    type: WebhookType,
    description: "For global admins: changes what a webhook is called.",
    args: { id: t.arg.id({ required: true }), name: t.arg.string({ required: true }) },
    resolve: (_, args, caller) => renameWebhook(caller, args),
  }),
  testWebhook: t.field({
    type: TryType,
    description: "For global admins: sends one message of type `test` now, and says how that went.",
    args: { id: t.arg.id({ required: true }) },
    resolve: (_, args, caller) => testWebhook(caller, args),
  }),
  deleteWebhook: t.boolean({
    description: "Deletes a webhook with the messages that wait for it.",
    args: { id: t.arg.id({ required: true }) },
    resolve: (_, args, caller) => deleteWebhook(caller, args),
  }),
}));
