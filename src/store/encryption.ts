import { createCipheriv, createDecipheriv, createHmac, hkdfSync, randomBytes, randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { link, mkdir, rm, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { codeOf, KnackError } from "../base/errors.ts";
import { readText } from "../base/text.ts";
import type { Connection } from "./connection.ts";

const IV_BYTES = 12;
const TAG_BYTES = 16;

export interface Cipher {
  seal(text: string): Buffer;
  open(sealed: Uint8Array): string;
  /** A keyed hash, for finding a value again without storing it in the clear. */
  blind(text: string): string;
}

function createCipher(secret: string): Cipher {
  const derive = (use: string): Buffer => Buffer.from(hkdfSync("sha256", secret, "knack", use, 32));
  const [sealKey, blindKey] = [derive("seal"), derive("blind")];
  return {
    seal(text: string): Buffer {
      const iv = randomBytes(IV_BYTES);
      const cipher = createCipheriv("aes-256-gcm", sealKey, iv);
      return Buffer.concat([iv, cipher.update(text, "utf8"), cipher.final(), cipher.getAuthTag()]);
    },
    open(sealed: Uint8Array): string {
      try {
        const decipher = createDecipheriv("aes-256-gcm", sealKey, sealed.subarray(0, IV_BYTES));
        decipher.setAuthTag(sealed.subarray(-TAG_BYTES));
        return Buffer.concat([decipher.update(sealed.subarray(IV_BYTES, -TAG_BYTES)), decipher.final()]).toString();
      } catch (error) {
        const remedy = "Set KNACK_ENCRYPTION_KEY to the key that it was written with.";
        throw new KnackError("refused", `The store cannot be decrypted with this key. ${remedy}`, { cause: error });
      }
    },
    blind: (text) => createHmac("sha256", blindKey).update(text).digest("hex").slice(0, 32),
  };
}

export const KEY_FILE = "encryption.key";

async function readKeyFile(path: string): Promise<string> {
  const key = (await readText(path)).trim();
  if (key === "") throw new KnackError("refused", `The key file ${path} is empty. Put the store's key back in it.`);
  return key;
}

/** The file appears whole or not at all, and of two processes that start together, one wins. */
async function createKeyFile(path: string): Promise<void> {
  const draft = `${path}.${randomUUID()}`;
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  try {
    await writeFile(draft, `${randomBytes(32).toString("base64")}\n`, { mode: 0o600, flush: true });
    await link(draft, path);
  } catch (error) {
    if (codeOf(error) !== "EEXIST") throw error;
  } finally {
    await rm(draft, { force: true });
  }
}

/** A workspace is bound to its first key, so that a wrong one is refused before it writes anything. */
export async function unlock(
  db: Connection,
  { workspace, encryptionKey, keyFile }: { workspace: string; encryptionKey: string | undefined; keyFile: string },
): Promise<Cipher> {
  const sql = db.withTables<{ keys: { workspace: string; fingerprint: string } }>();
  const bound = sql.selectFrom("keys").select("fingerprint").where("workspace", "=", workspace);
  const refuse = (problem: string): KnackError =>
    new KnackError(
      "refused",
      `${problem} Set KNACK_ENCRYPTION_KEY to the key that the store was written with. ` +
        `If Knack generated that key, it is in ${KEY_FILE}, in the data folder where the store was first opened.`,
    );

  const known = await bound.executeTakeFirst();
  if (!encryptionKey && !existsSync(keyFile)) {
    if (known) throw refuse(`The store is encrypted, and there is no key at ${keyFile}.`);
    await createKeyFile(keyFile);
  }
  const cipher = createCipher(encryptionKey ?? (await readKeyFile(keyFile)));
  const fingerprint = cipher.blind("fingerprint");
  if (!known) {
    const insert = sql.insertInto("keys").values({ workspace, fingerprint });
    await insert.onConflict((conflict) => conflict.doNothing()).execute();
  }
  if ((known ?? (await bound.executeTakeFirstOrThrow())).fingerprint === fingerprint) return cipher;
  throw refuse(`The store cannot be decrypted with the key in ${encryptionKey ? "KNACK_ENCRYPTION_KEY" : keyFile}.`);
}
