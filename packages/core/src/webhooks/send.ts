import { type Core, type Delivery, unseal, type Webhook } from "../kernel/index.ts";

export const ANSWER_SECONDS = 15;

/** Null once the receiver has it, and otherwise why not, in words that do not give away its address. */
export async function send(
  core: Core,
  webhook: Webhook,
  { id, body }: Pick<Delivery, "id" | "body">,
  ...stops: AbortSignal[]
): Promise<string | null> {
  const { Webhook: Signer } = await import("standardwebhooks");
  // Receivers compare this with their own clocks.
  const sentAt = new Date();
  try {
    const response = await fetch(unseal(core, webhook.sealedUrl), {
      method: "POST",
      headers: {
        "content-type": "application/json",
        "webhook-id": id,
        "webhook-timestamp": String(Math.floor(sentAt.getTime() / 1000)),
        "webhook-signature": new Signer(unseal(core, webhook.sealedSecret)).sign(id, sentAt, body),
      },
      body,
      redirect: "manual",
      signal: AbortSignal.any([...stops, AbortSignal.timeout(ANSWER_SECONDS * 1000)]),
    });
    await response.body?.cancel();
    return response.ok ? null : `The receiver answered ${response.status}.`;
  } catch (error) {
    const { name, cause } = error as Error & { cause?: { code?: string } };
    return `The receiver could not be reached (${cause?.code ?? name}).`;
  }
}
