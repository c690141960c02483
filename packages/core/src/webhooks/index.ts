export { startDeliveries } from "./deliver.ts";
export { eraseFromDeliveries } from "./erase-from-deliveries.ts";
export { queueInboxItem, queueTaskEvents } from "./queue-deliveries.ts";
export { type DeliveryTry, recentTries, testWebhook } from "./tries.ts";
export {
  type Backlog,
  backlogOf,
  createWebhook,
  deleteWebhook,
  listWebhooks,
  type NewWebhook,
  renameWebhook,
} from "./webhooks.ts";
