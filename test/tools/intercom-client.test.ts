import nock from "nock";
import { afterAll, afterEach, describe, expect, it } from "vitest";
import { startLoopback } from "../../src/demo/loopback.ts";
import { apiUrlOf, connectIntercom } from "../../src/tools/intercom/client.ts";

// nock answers in this process, and refuses whatever it has no reply for.
nock.disableNetConnect();
afterEach(() => nock.cleanAll());
afterAll(() => nock.restore());

const server = await startLoopback(() => ({ status: 500, body: "nock should have answered" }));
afterAll(() => server.close());

const URL = server.url;
const ME = { id: "1", name: "Knack", app: { id_code: "app1" } };
const connect = (options) => connectIntercom({ token: "test-token", baseUrl: URL, ...options });
const failure = (code) => ({ type: "error.list", errors: [{ code, message: "about dana@acme.example" }] });

describe("the Intercom client", () => {
  it("knows the host of each region", () => {
    expect(["us", "eu", "au"].map((region) => apiUrlOf(region))).toEqual([
      "https://api.intercom.io",
      "https://api.eu.intercom.io",
      "https://api.au.intercom.io",
    ]);
  });

  it("asks for version 2.14 with its own token, and links to the region that is set", async () => {
    const reqheaders = { "intercom-version": "2.14", authorization: "Bearer test-token" };
    nock(URL, { reqheaders }).get("/me").reply(200, ME);
    expect(await connect({ region: "au" }).identify()).toMatchObject({
      appId: "app1",
      appUrl: "https://app.au.intercom.com",
    });
  });

  it("asks who it is again after a failure, and once after that", async () => {
    nock(URL).get("/me").reply(503).get("/me").reply(200, ME);
    const intercom = connect();
    await expect(intercom.identify()).rejects.toMatchObject({ isTransient: true });
    expect(await intercom.identify()).toEqual(await intercom.identify());
  });

  it.each([408, 429, 502])("does not resend a write after a %i", async (status) => {
    let posts = 0;
    const api = nock(URL).get("/me").reply(200, ME).persist();
    api.post(/notes|reply/).reply(status, () => failure(`try_${++posts}`));
    const intercom = connect();
    await expect(intercom.addContactNote("c1", "<p>x</p>")).rejects.toMatchObject({ isTransient: true });
    await expect(intercom.addConversationNote("12", "<p>x</p>")).rejects.toMatchObject({ isTransient: true });
    expect(posts).toBe(2);
  });

  it("reads the end of a rate limit as epoch seconds", async () => {
    const reset = Math.floor(Date.now() / 1000) + 3600;
    nock(URL)
      .get("/contacts/c1")
      .reply(429, failure("rate_limit_exceeded"), { "x-ratelimit-reset": String(reset) });
    const error = await connect()
      .getContact("c1")
      .catch((thrown) => thrown);
    expect(Math.round(error.retryAfterMs / 600_000)).toBe(6);
  });

  it.each([
    [401, "INTERCOM_ACCESS_TOKEN and INTERCOM_REGION"],
    [403, "permissions"],
    [400, "Intercom answered 400 (bad)."],
  ])("names the remedy for a %i, without quoting Intercom", async (status, words) => {
    nock(URL).get("/contacts/c1").reply(status, failure("bad"));
    const error = await connect()
      .getContact("c1")
      .catch((thrown) => thrown);
    expect(error).toMatchObject({ isTransient: false, message: expect.stringContaining(words) });
    expect(error.message).not.toContain("dana");
  });

  it.each(["<html>Maintenance</html>", "", '{"ok":false}'])(
    "does not take a 200 with %j for a contact",
    async (body) => {
      nock(URL).get("/contacts/c1").reply(200, body);
      await expect(connect().getContact("c1")).rejects.toThrow("garbled");
    },
  );

  it.each(["", "a/notes", ".."])("sends nothing for the id %j", async (id) => {
    await expect(connect().getContact(id)).rejects.toThrow("expected an Intercom id");
  });

  it.each([404, 410])("takes a merged contact's %i for no contact", async (status) => {
    nock(URL).get("/contacts/c1").reply(status, failure("contact_merged"));
    expect(await connect().getContact("c1")).toBeNull();
  });

  it.each(["data", "companies"])("reads a contact's companies under %s", async (key) => {
    nock(URL)
      .get("/contacts/c1/companies")
      .query(true)
      .reply(200, { type: "list", [key]: [{ id: "co1", name: "Acme" }] });
    expect(await connect().listCompaniesOf("c1")).toMatchObject([{ id: "co1", name: "Acme" }]);
  });

  it("stops listing notes at the last page, even if every page is the same", async () => {
    nock(URL)
      .persist()
      .get("/contacts/c1/notes")
      .query(true)
      .reply(200, { data: [{ id: "1" }], pages: { total_pages: 2 } });
    expect(await Array.fromAsync(connect().listContactNotes("c1"))).toHaveLength(2);
  });

  it("names both causes of a 404 on a note", async () => {
    nock(URL).get("/me").reply(200, ME).post("/contacts/c1/notes").reply(404, failure("not_found"));
    await expect(connect().addContactNote("c1", "<p>x</p>")).rejects.toThrow(/no such contact, or INTERCOM_ADMIN_ID/);
  });
});
