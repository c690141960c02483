export { choicesOf, updateNotifications } from "./choices.ts";
export { sendTestMail } from "./mail.ts";
export { pushKey, startPush, stopPush, takesPush } from "./push.ts";
export { startNotifying } from "./start-notifying.ts";
