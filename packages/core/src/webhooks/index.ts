export { startDeliveries } from "./deliver.ts";
export { eraseFromDeliveries } from "./erase-from-deliveries.ts";
export { queueInboxItem, queueTaskEvents } from "./queue-deliveries.ts";
export {
  type Backlog,
  backlogOf,
  createWebhook,
  deleteWebhook,
  listWebhooks,
  type NewWebhook,
} from "./webhooks.ts";
