import { z } from "zod";
import { createLog } from "../../src/base/log.ts";
import { openStore } from "../../src/store/store.ts";

const [part = "", options = ""] = process.argv.slice(2);
const store = await openStore({ ...JSON.parse(options), clock: () => new Date(), log: createLog("error") });
const kind = { name: "note", lane: "work", payload: z.string() } as const;

const parts: Record<string, () => Promise<void>> = {
  async hang() {
    store.queue.handle(kind, (text) => new Promise(() => console.log(text)));
    await store.queue.start();
  },
  async flood() {
    for (let count = 0; ; count++) {
      await store.queue.add(kind, String(count), { key: String(count) });
      await new Promise((resolve) => process.stdout.write(`${count}\n`, resolve));
    }
  },
  async count() {
    for (let round = 0; round < 25; round++) {
      await store.transaction(async ({ marks }) => marks.put("count", Number((await marks.get("count")) ?? 0) + 1));
    }
    await store.close();
  },
};
await parts[part]?.();
