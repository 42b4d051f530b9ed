import type Stripe from "stripe";
import type { z } from "zod";
import { defineTool, type Tool } from "../../method/tool.ts";
import { isUnreadable, nullIfMissing, refusalOf, type StripeAccount } from "./client.ts";
import { describePermission, expansionsWithout, permissionIn } from "./permissions.ts";
import { STRIPE_FIELDS } from "./records.ts";

/** One call of a tool, with what it had to go without. */
export class StripeCall {
  readonly notRead: Set<string> = new Set();
  readonly read: StripeAccount["read"];

  constructor(account: StripeAccount) {
    this.read = (...args) => account.read(...args);
  }

  #noteRefusal(error: unknown): void {
    const id = permissionIn(refusalOf(error)?.message ?? "");
    if (id)
      this.notRead.add(`The Stripe key lacks ${describePermission(id)}, so this answer goes without those details.`);
  }

  /** For details that an answer can do without: null if they are gone, or may not be read. */
  async optional<T>(reading: Promise<T>): Promise<T | null> {
    return reading.catch((error: unknown) => {
      this.#noteRefusal(error);
      return isUnreadable(error) ? null : nullIfMissing(error);
    });
  }

  /** Asks again without any expansion that the key may not read, so that it costs only that detail. */
  async readExpanded<T>(
    what: string,
    schema: z.ZodType<T>,
    paths: string[],
    request: (sdk: Stripe, expand: string[]) => Promise<unknown>,
    keepAs?: string,
  ): Promise<T> {
    try {
      return await this.read(what, schema, (sdk) => request(sdk, paths), keepAs && `${keepAs} ${paths}`);
    } catch (error) {
      const refusal = refusalOf(error);
      if (refusal?.statusCode !== 403) throw error;
      const permission = permissionIn(refusal.message);
      const fewer = expansionsWithout(permission, paths);
      if (fewer.join() === paths.join()) throw error;
      // Coupons are then looked up one by one, so only a customer who has one hears of that permission.
      if (permission !== "coupon_read") this.#noteRefusal(error);
      return this.readExpanded(what, schema, fewer, request, keepAs);
    }
  }
}

interface StripeTool<Input extends z.ZodType> extends Pick<Tool, "name" | "description" | "notes"> {
  input: Input;
  run(args: z.output<Input>, stripe: StripeCall): Promise<object>;
}

/** Every one of them only reads. */
export function defineStripeTool<Input extends z.ZodType>(account: StripeAccount, tool: StripeTool<Input>): Tool {
  return defineTool({
    ...tool,
    effect: "read",
    fields: STRIPE_FIELDS,
    async run(args) {
      const stripe = new StripeCall(account);
      const result = await tool.run(args, stripe);
      return stripe.notRead.size > 0 ? { ...result, notRead: [...stripe.notRead] } : result;
    },
  });
}
