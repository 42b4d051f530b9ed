import { z } from "zod";

export const Paged = z.object({ response_metadata: z.object({ next_cursor: z.string().nullish() }).optional() });

export async function* pagesOf<Page extends z.infer<typeof Paged>>(
  read: (cursor?: string) => Promise<Page>,
  most: number = Infinity,
): AsyncGenerator<Page> {
  let cursor: string | undefined;
  for (let count = 0; count < most; count++) {
    const page = await read(cursor);
    yield page;
    cursor = page.response_metadata?.next_cursor || undefined;
    if (cursor === undefined) return;
  }
}
