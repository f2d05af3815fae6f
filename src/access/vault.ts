import { createCipheriv, createDecipheriv, createHash, createHmac, randomBytes } from "node:crypto";
import { conflict } from "../lib/errors.ts";

const cipherName = "aes-256-gcm";

/** Encrypts what is stored but must be read back. Its key is never in the database. */
export class Vault {
  readonly #key: Buffer;

  constructor(secretKey: string) {
    this.#key = createHash("sha256").update(secretKey).digest();
  }

  /** A key for another purpose, which need not be stored. */
  derive(purpose: string): Buffer {
    return createHmac("sha256", this.#key).update(purpose).digest();
  }

  seal(text: string): string {
    const nonce = randomBytes(12);
    const cipher = createCipheriv(cipherName, this.#key, nonce);
    const content = Buffer.concat([cipher.update(text), cipher.final()]);
    return [nonce, cipher.getAuthTag(), content].map((part) => part.toString("base64")).join(".");
  }

  /** `what` names the secret, should it not open. */
  open(sealed: string, what: string): string {
    const parts = sealed.split(".").map((part) => Buffer.from(part, "base64"));
    const [nonce, tag, content] = parts as [Buffer, Buffer, Buffer];
    try {
      const decipher = createDecipheriv(cipherName, this.#key, nonce).setAuthTag(tag);
      return Buffer.concat([decipher.update(content), decipher.final()]).toString();
    } catch {
      throw conflict(
        `${what} was stored under another secret key. Give every server the same PLUMBLINE_SECRET_KEY, or set it again.`,
      );
    }
  }
}
