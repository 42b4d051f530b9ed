import { createCipheriv, createDecipheriv, createHmac, hkdfSync, randomBytes } from "node:crypto";
import { KnackError } from "../base/errors.ts";

const IV_BYTES = 12;
const TAG_BYTES = 16;

export interface Cipher {
  seal(text: string): Buffer;
  open(sealed: Uint8Array): string;
  /** A keyed hash, for finding a value again without storing it in the clear. */
  blind(text: string): string;
}

export function createCipher(secret: string): Cipher {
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
