import { existsSync, readFileSync } from "node:fs";
import { describe, expect, it, vi } from "vitest";
import { parse } from "yaml";
import { notice } from "../../src/base/task.ts";
import { createIntercomSurface } from "../../src/intercom/index.ts";
import { ACME, addTicket, MAYA, startListening } from "../intercom/support.ts";
import Ajv from "ajv";

// Intercom publishes the description in its Intercom-OpenAPI repository, and in none of its packages.
const FILE = process.env.INTERCOM_OPENAPI ?? "../shared/data/intercom-2.14.openapi.yaml";
const isAbsent = !process.env.INTERCOM_OPENAPI && !existsSync(FILE);
if (isAbsent) process.stderr.write("SKIPPED: set INTERCOM_OPENAPI to Intercom's OpenAPI description, version 2.14.\n");

/** Rewrites OpenAPI's dialect as JSON Schema. */
function toJsonSchema(node) {
  if (Array.isArray(node)) return node.map(toJsonSchema);
  if (typeof node !== "object" || node === null) return node;
  const { nullable, example: _example, examples: _examples, ...rest } = node;
  const schema = Object.fromEntries(Object.entries(rest).map(([key, value]) => [key, toJsonSchema(value)]));
  return nullable === true && schema.type ? { ...schema, nullable } : schema;
}

function loadValidator() {
  const { paths, components } = toJsonSchema(parse(readFileSync(FILE, "utf8")));
  // Two slips of the description: a contact's id is text everywhere else, and Intercom's SDK pages through notes.
  const notes = paths["/contacts/{contact_id}/notes"];
  for (const { parameters } of Object.values(notes))
    parameters.find(({ name }) => name === "contact_id").schema = { type: "string" };
  notes.get.parameters.push({ name: "page", in: "query", schema: { type: "integer" } });

  const problemsWith = (ajv) => (what, schema, value) =>
    ajv.validate({ ...schema, components }, value) ? [] : [`${what}: ${ajv.errorsText()}`];
  const options = { strict: false, validateFormats: false, validateSchema: false };
  const bodyProblems = problemsWith(new Ajv(options));
  const textProblems = problemsWith(new Ajv({ ...options, coerceTypes: true }));
  const routes = Object.entries(paths)
    .map(([path, item]) => ({ path, item, pattern: new RegExp(`^${path.replaceAll(/\{(\w+)\}/g, "(?<$1>[^/]+)")}$`) }))
    .sort((a, b) => Number(a.path.includes("{")) - Number(b.path.includes("{")));

  return ({ method, url, headers, body }) => {
    const route = routes.find(({ pattern, item }) => pattern.test(url.pathname) && item[method.toLowerCase()]);
    if (!route) return [`${method} ${url.pathname} is not described`];
    const { parameters = [], requestBody } = route.item[method.toLowerCase()];
    const query = Object.fromEntries(url.searchParams);
    const given = { path: route.pattern.exec(url.pathname).groups, query, header: headers };
    const problems = [
      ...Object.keys(query).flatMap((key) => (parameters.some(({ name }) => name === key) ? [] : [`unknown ${key}`])),
      ...parameters.flatMap(({ name, in: where, required, schema }) => {
        const value = given[where][where === "header" ? name.toLowerCase() : name];
        if (value === undefined) return required ? [`${name} is missing`] : [];
        return textProblems(name, schema, value);
      }),
      ...(requestBody ? bodyProblems("body", requestBody.content["application/json"].schema, JSON.parse(body)) : []),
    ];
    return problems.map((problem) => `${method} ${route.path}: ${problem}`);
  };
}

/** Does everything that Knack does in Intercom. */
async function exercise() {
  const { intercom, data, standIn, find, call, write, poll } = await startListening();
  const spies = Object.keys(intercom).map((name) => [name, vi.spyOn(intercom, name)]);
  const [dana] = data.contacts;
  for (let count = 0; count < 70; count++)
    data.companies.push({ id: count.toString(16).padStart(24, "c"), name: `Client ${count}`, custom_attributes: {} });
  for (let count = 0; count < 160; count++)
    data.contacts.push({ ...dana, id: count.toString(16).padStart(24, "d"), email: `p${count}@acme.example` });
  data.contacts[1].companyIds = data.companies.slice(-12).map(({ id }) => id);
  const ticket = addTicket(data);

  await find("Acme", ...Array.from({ length: 20 }, (_, index) => `other name${index}`));
  await find("billing@harbor.example", "cus_Sc39nVyJuni03", dana.id, ACME, ticket);
  await find("Juniper Labs", "Client 69");
  await call("intercom.conversations.get", { conversationId: ACME });
  await call("intercom.conversations.list", { contactId: dana.id });
  await call("intercom.conversations.search", { about: "one two three four five invoice", since: 0 });
  await call("intercom.articles.search", { phrase: "refund policy" });
  await call("intercom.companies.get", { companyId: dana.companyIds[0] });
  await call("intercom.contacts.addNote", { contactId: dana.id, report: { summary: "Hello" } }, { isResend: true });
  for (const channel of [ACME, ticket]) {
    await write("@Knack why?", { from: MAYA, to: channel });
    const place = { surface: "intercom", channel, thread: channel };
    await createIntercomSurface(intercom).send(place, notice("Hello"), { marker: "m_1", isResend: true });
  }
  await poll();
  return {
    requests: standIn.requests,
    unused: spies.filter(([, spy]) => spy.mock.calls.length === 0).map(([name]) => name),
  };
}

describe.skipIf(isAbsent)("Intercom's OpenAPI description", () => {
  const problemsOf = isAbsent ? undefined : loadValidator();

  it("allows every request that Knack's client can make", async () => {
    const { requests, unused } = await exercise();
    expect(unused).toEqual([]);
    expect([...new Set(requests.flatMap(problemsOf))]).toEqual([]);
  });

  it("would not allow a wrong path, parameter, version or body", () => {
    const request = (method, path, body, headers = {}) =>
      problemsOf({ method, url: new URL(path, "http://127.0.0.1"), headers, body: JSON.stringify(body) });
    const note = { message_type: "note", type: "admin", admin_id: "1", body: "Hello" };
    expect(request("POST", "/conversations/1/reply", note)).toEqual([]);
    expect(request("POST", "/conversations/1/reply", { ...note, admin_id: undefined })).toHaveLength(1);
    expect(request("POST", "/conversations/1/notes", note)).toHaveLength(1);
    expect(
      request("POST", "/contacts/search", { query: { field: "name", operator: "LIKE", value: "A" } }),
    ).toHaveLength(1);
    expect(request("GET", "/companies?title=Acme")).toHaveLength(1);
    expect(request("GET", "/me", undefined, { "intercom-version": "9.9" })).toHaveLength(1);
  });
});
