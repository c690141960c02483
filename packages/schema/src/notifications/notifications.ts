import type { Row } from "@dugout/core/kernel";
import {
  choicesOf,
  pushKey,
  sendTestMail,
  startPush,
  stopPush,
  takesPush,
  updateNotifications,
} from "@dugout/core/notifications";
import { asInput, builder } from "../builder.ts";
import { InboxKindType } from "../inbox/inbox.ts";

const MailChoiceType = builder.enumType("MailChoice", {
  values: {
    SOON: { description: "Once an item has been unread for two minutes." },
    DAILY: { description: "One digest a day, if there is news." },
    NEVER: { description: "No mail." },
  },
});

const NotificationsType = builder.objectRef<Row<"NotificationChoices">>("Notifications").implement({
  description: "How you hear of your inbox when you are not looking at it.",
  fields: (t) => ({
    mail: t.expose("mail", { type: MailChoiceType }),
    digestHour: t.exposeInt("digestHour"),
    timeZone: t.exposeString("timeZone"),
    muted: t.expose("muted", {
      type: [InboxKindType],
      description: "These stay in the inbox, and are neither mailed nor pushed.",
    }),
    hasMailAddress: t.boolean({ resolve: (_, __, { viewer }) => viewer.actor.email !== null }),
    hasMailServer: t.boolean({ resolve: (_, __, { core }) => core.settings.mail !== undefined }),
    mailError: t.exposeString("mailError", {
      nullable: true,
      description: "Why the last mail was not sent.",
    }),
    pushKey: t.string({
      description: "The `applicationServerKey` to subscribe with.",
      resolve: (_, __, { core }) => pushKey(core),
    }),
    pushes: t.boolean({
      description: "Whether this browser is sent Web Push.",
      resolve: (_, __, caller) => takesPush(caller),
    }),
  }),
});

const UpdateNotificationsInput = builder.inputType("UpdateNotificationsInput", {
  fields: (t) => ({
    mail: t.field({ type: MailChoiceType }),
    digestHour: t.int({ description: "From 0 to 23, in `timeZone`." }),
    timeZone: t.string(),
    muted: t.field({ type: [InboxKindType] }),
  }),
});

builder.queryField("notifications", (t) =>
  t.field({ type: NotificationsType, resolve: (_, __, caller) => choicesOf(caller) }),
);

builder.mutationFields((t) => ({
  updateNotifications: t.field({
    type: NotificationsType,
    description: "Changes your own choices.",
    args: { input: t.arg({ type: UpdateNotificationsInput, required: true }) },
    resolve: (_, { input }, caller) => updateNotifications(caller, asInput(input)),
  }),
  sendTestMail: t.boolean({
    description: "Mails you now, or says why it cannot.",
    resolve: (_, __, caller) => sendTestMail(caller, {}),
  }),
  startPush: t.boolean({
    description: "Gives this browser's push subscription. It lasts until the browser signs out.",
    args: {
      endpoint: t.arg.string({ required: true }),
      p256dh: t.arg.string({ required: true }),
      auth: t.arg.string({ required: true }),
    },
    resolve: (_, args, caller) => startPush(caller, args),
  }),
  stopPush: t.boolean({
    description: "Sends this browser no more Web Push.",
    resolve: (_, __, caller) => stopPush(caller, {}),
  }),
}));
