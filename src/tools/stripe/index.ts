import type { Tool } from "../../method/tool.ts";
import { activityTools } from "./activity.ts";
import { connectStripe, type StripeSettings } from "./client.ts";
import { customerTools } from "./customers.ts";
import { invoiceTools } from "./invoices.ts";
import { searchTools } from "./searches.ts";

export function stripeTools(settings: StripeSettings): Tool[] {
  const stripe = connectStripe(settings);
  return [...customerTools(stripe), ...invoiceTools(stripe), ...activityTools(stripe), ...searchTools(stripe)];
}
