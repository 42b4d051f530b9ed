// The calls that the story's answer needs, in the fewest round trips, with no checks, no store and no sandbox.
// It takes the stand-ins' settings from its environment, and prints its own address.
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";

const { env } = process;
const keptPrices = new Set<string>();

async function call(url: string, token: string | undefined, body?: URLSearchParams | object) {
  const isJson = body !== undefined && !(body instanceof URLSearchParams);
  const headers = {
    authorization: `Bearer ${token}`,
    "intercom-version": "2.14",
    ...(isJson && { "content-type": "application/json" }),
  };
  const response = await fetch(url, {
    method: body ? "POST" : "GET",
    headers,
    body: isJson ? JSON.stringify(body) : body,
  });
  if (!response.ok) throw new Error(`${url} answered ${response.status}.`);
  return response.json();
}

const intercom = (path: string, body?: object) => call(env.INTERCOM_API_URL + path, env.INTERCOM_ACCESS_TOKEN, body);
const stripe = (path: string) => call(`${env.STRIPE_API_URL}/v1${path}`, env.STRIPE_API_KEY);
const { id: adminId } = await intercom("/me");

async function answer({ channel, ts, text }: Record<string, string>): Promise<void> {
  const name = text.split(" ")[1].toLowerCase();
  const [contact] = (
    await intercom("/contacts/search", { query: { field: "email", operator: "~", value: `@${name}` } })
  ).data;
  const [current, previous] = (await stripe(`/invoices?customer=${contact.custom_attributes.stripe_customer_id}`)).data;
  // An invoice only names its prices, and without them seats cannot be told from usage.
  const { price } = current.lines.data.at(-1).pricing.price_details;
  if (!keptPrices.has(price)) await stripe(`/prices/${price}?expand[]=product`);
  if (process.argv.includes("--keep-prices")) keptPrices.add(price);
  const body = `The invoice changed by ${current.amount_due - previous.amount_due}.`;
  await intercom(`/contacts/${contact.id}/notes`, { body, admin_id: adminId });
  const blocks = JSON.stringify([
    { type: "section", text: { type: "plain_text", text: `${body} I added the internal note.` } },
  ]);
  const post = new URLSearchParams({ channel, thread_ts: ts, text: body, blocks });
  await call(`${env.SLACK_API_URL}chat.postMessage`, env.SLACK_BOT_TOKEN, post);
}

const server = createServer(async (request, response) => {
  const { event } = (await json(request)) as { event: Record<string, string> };
  response.end();
  if (event.type === "app_mention") await answer(event);
});
server.listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${(server.address() as AddressInfo).port}`));
