import nock from "nock";
import { afterEach, expect, it } from "vitest";
import { withBackoff } from "../../src/base/errors.ts";
import { stripeTools } from "../../src/tools/stripe/index.ts";

const URL = "http://127.0.0.1:12111";
const KEY = "rk_test_secret1234";
const tool = stripeTools({ apiKey: KEY, baseUrl: URL }).find(({ name }) => name === "stripe.customers.get");
const get = () => tool.run({ id: "cus_1" }, {});
const expectRequest = () => nock(URL).get("/v1/customers/cus_1").query(true);
const refusal = { error: { message: `Refused for the key ${KEY}` } };

afterEach(() => nock.cleanAll());

it.each([
  [401, false, "it refused the key. Check STRIPE_API_KEY."],
  [403, false, "the key lacks a read permission for it. Edit the restricted key."],
  [409, true, "it answered with status 409."],
  [429, true, "it is limiting requests."],
  [503, true, "it answered with status 503."],
])("names the cause of status %i in one attempt, without quoting the key", async (status, isTransient, cause) => {
  // After a 403, it asks once more without its expansions.
  expectRequest()
    .times(status === 403 ? 2 : 1)
    .reply(status, refusal);
  await expect(get()).rejects.toMatchObject({
    fault: "service",
    isTransient,
    message: `Could not read a customer from Stripe: ${cause}`,
  });
});

it.each([
  ["a page that is no JSON", "<html>Bad gateway</html>", "garbled"],
  ["a record of the wrong shape", { id: 7 }, "malformed (id:"],
])("treats %s as an outage", async (_what, body, cause) => {
  expectRequest().reply(200, body);
  await expect(get()).rejects.toMatchObject({ isTransient: true, message: expect.stringContaining(cause) });
});

it("treats a dropped connection as an outage", async () => {
  expectRequest().replyWithError(new Error("socket hang up"));
  await expect(get()).rejects.toMatchObject({ isTransient: true, message: expect.stringContaining("did not answer") });
});

it("passes on how long Stripe asks to wait", async () => {
  expectRequest().reply(429, refusal, { "retry-after": "2" });
  await expect(get()).rejects.toMatchObject({ retryAfterMs: 2000 });
});

it("gets through a plain 429, which the SDK itself would not retry", async () => {
  expectRequest().reply(429, refusal);
  const customer = { id: "cus_1", name: "Harbor", subscriptions: { data: [] } };
  expectRequest().reply(200, customer);
  expect(await withBackoff(get)).toEqual({ customer });
});
