import { type Caller, type Run, subscription } from "../../kernel/index.ts";
import { requireExternalAgent } from "../lifecycle/claim-run.ts";
import { Offers } from "./offers.ts";
import { requeueUnclaimed } from "./serve-wakes.ts";

/** Each of the agent's runs that can be claimed. */
export function watchAssignedRuns(caller: Caller): AsyncIterableIterator<Run> {
  const { core } = caller;
  const agentId = caller.viewer.actor.id;
  const offers = new Offers(core, agentId);
  return subscription(caller, requireExternalAgent, async function* (watch) {
    await requeueUnclaimed(core, agentId);
    watch.listen(`offers:${agentId}`);
    yield* await offers.first(caller.viewer.directory);
    for (let ids = await watch.next(); ids; ids = await watch.next())
      yield* await offers.after(caller.viewer.directory, ids);
  });
}
