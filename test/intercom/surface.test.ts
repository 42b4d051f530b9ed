import { readdir, readFile } from "node:fs/promises";
import { describe, expect, it } from "vitest";
import { Message, notice } from "../../src/base/task.ts";
import { createIntercomSurface } from "../../src/intercom/index.ts";
import { markerOf, toNoteHtml, toPlainText } from "../../src/tools/intercom/notes.ts";
import { ACME, addTicket, startWorkspace } from "./support.ts";
import * as fc from "fast-check";

async function startSurface(options) {
  const workspace = await startWorkspace(options);
  const surface = createIntercomSurface(workspace.intercom);
  const send = (message, { to = ACME, marker = "m_1", isResend = false } = {}) =>
    surface.send({ surface: "intercom", channel: to, thread: to }, message, { marker, isResend });
  return { ...workspace, send, lastNote: () => toPlainText(workspace.standIn.notes.at(-1).body) };
}

const button = (label) => ({ name: "press", target: "run_1", label });

describe("a message to Intercom", () => {
  it("says how to correct an answer, in place of its buttons", async () => {
    const { send, standIn, lastNote } = await startSurface();
    const id = await send({ ...notice("Two seats.", [button("Looks right")]), kind: "answer" });
    expect(standIn.notes).toMatchObject([{ id, conversationId: ACME, adminId: "8100001" }]);
    expect(lastNote()).toBe(
      "Two seats.\nTo correct this, add a note that mentions Knack and says what is wrong.\n[Knack ref m_1]",
    );
  });

  it.each(["conversation", "ticket"])("is written once to a %s when Intercom's reply is lost", async (kind) => {
    const { send, standIn, data } = await startSurface();
    const to = kind === "ticket" ? addTicket(data) : ACME;
    standIn.mishap = ({ url }) => (url.pathname === `/${kind}s/${to}/reply` ? "lose-reply" : undefined);
    await expect(send(notice("Hello"), { to })).rejects.toMatchObject({ isTransient: true });
    const id = await send(notice("Hello"), { to, isResend: true });
    expect(standIn.notes).toMatchObject([{ id, conversationId: to }]);
  });

  it("is still sent when a customer, or a longer marker, repeats its marker", async () => {
    const { send, standIn, lastNote } = await startSurface();
    standIn.addCustomerMessage(ACME, "<p>[Knack ref m_1]</p>");
    await send(notice("Quoting [Knack ref m_1]"), { marker: "m_12" });
    await send(notice("Hello"), { isResend: true });
    expect(lastNote()).toContain("Hello");
  });

  it("names the cause when the admin id is wrong", async () => {
    const { send } = await startSurface({ adminId: "1" });
    await expect(send(notice("Hello"))).rejects.toThrow("INTERCOM_ADMIN_ID names no teammate");
  });

  it("keeps any text as text", () => {
    const piece = fc.oneof(fc.string(), fc.constantFrom("<script>", "</p>", "<!channel>", "&amp;", '"><img src=x>'));
    const texts = fc.array(piece).map((pieces) => pieces.join(""));
    const property = fc.property(texts, (text) => {
      const html = toNoteHtml([{ kind: "text", text }], "m_1");
      expect(html.match(/<[^>]*>/g)).toEqual(["<p>", "</p>", "<p>", "<i>", "</i>", "</p>"]);
      expect(toPlainText(html).replaceAll(/\s/g, "")).toBe(`${text}[Knack ref m_1]`.replaceAll(/\s/g, ""));
      expect(markerOf(html)).toBe("m_1");
    });
    fc.assert(property, { seed: 7 });
  });
});

describe("the customer", () => {
  it("sees no kind of message, in a conversation or a ticket", async () => {
    const { send, standIn, data } = await startSurface();
    const kinds = Message.shape.kind.options;
    for (const to of [ACME, addTicket(data)])
      for (const kind of kinds) await send({ ...notice('","message_type":"comment'), kind }, { to });
    expect(standIn.notes).toHaveLength(2 * kinds.length);
    expect(standIn.customerReplies).toEqual([]);
  });

  it.each(["last", "", "1/parts", "../messages"])("cannot be reached through the conversation id %j", async (to) => {
    const { send, standIn } = await startSurface();
    await expect(send(notice("Hello"), { to })).rejects.toThrow("made of digits");
    expect(standIn.requests).toEqual([]);
  });

  it("cannot be reached by a tool, since the only write is a note and takes no other argument", async () => {
    const { tools, call, data } = await startSurface();
    expect(tools.filter(({ effect }) => effect === "write").map(({ name }) => name)).toEqual([
      "intercom.contacts.addNote",
    ]);
    const args = { contactId: data.contacts[0].id, report: { summary: "Hello" }, message_type: "comment" };
    await expect(call("intercom.contacts.addNote", args)).rejects.toThrow("message_type");
  });

  it("cannot be reached from elsewhere, since one file alone builds the SDK's client", async () => {
    const files = (await readdir("src", { recursive: true })).filter((path) => path.endsWith(".ts"));
    const texts = await Promise.all(files.map((path) => readFile(`src/${path}`, "utf8")));
    const builders = files.filter((_, index) => /\bIntercomClient\b/.test(texts[index]));
    expect(builders.map((path) => path.replaceAll("\\", "/"))).toEqual(["tools/intercom/client.ts"]);
  });
});
