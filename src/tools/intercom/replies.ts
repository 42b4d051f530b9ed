// What Intercom wraps its records in.
import { z } from "zod";
import { Company, Conversation, Id, Ticket } from "./records.ts";

export const Me = z.object({
  id: Id,
  name: z.string().nullish(),
  app: z.object({ id_code: z.string(), region: z.string().nullish() }),
});
const Pages = z
  .object({
    total_pages: z.number().nullish(),
    next: z.union([z.object({ starting_after: z.string().nullish() }), z.string().transform(() => null)]).nullish(),
  })
  .nullish();

export interface Page<T> {
  data: T[];
  pages?: z.infer<typeof Pages>;
  total_count?: number | null | undefined;
}

export const pageOf = <T>(item: z.ZodType<T>): z.ZodType<Page<T>> =>
  z.object({ data: z.array(item), pages: Pages, total_count: z.number().nullish() });
export const ConversationPage = z
  .object({ conversations: z.array(Conversation), pages: Pages })
  .transform(({ conversations, pages }) => ({ data: conversations, pages }));
export const TicketPage = z
  .object({ tickets: z.array(Ticket), pages: Pages })
  .transform(({ tickets, pages }) => ({ data: tickets, pages }));
/** The API's description gives a list under `data`, a list under `companies` and a lone company, by turns. */
export const Companies = z.union([
  pageOf(Company).transform(({ data }) => data),
  z.object({ companies: z.array(Company) }).transform(({ companies }) => companies),
  Company.transform((company) => [company]),
]);
export const Attribute = z.object({ full_name: z.string(), data_type: z.string().nullish() });
