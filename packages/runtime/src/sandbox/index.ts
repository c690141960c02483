export { egressProxy } from "./egress-proxy.ts";
export { Sandboxes } from "./sandboxes.ts";
export { surroundingsOf } from "./surroundings.ts";
export { Watchdog } from "./watchdog.ts";
