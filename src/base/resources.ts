import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Hands back what was opened, and closes it when the stack is disposed of. */
export function closeWith<T extends { close(): Promise<void> }>(resources: AsyncDisposableStack, opened: T): T {
  return resources.adopt(opened, () => opened.close());
}

/** An empty folder that goes when the stack is disposed of. */
export async function temporaryFolder(resources: AsyncDisposableStack, prefix: string): Promise<string> {
  return resources.adopt(await mkdtemp(join(tmpdir(), prefix)), (dir) => rm(dir, { recursive: true, force: true }));
}

/** A file that ships with Knack, in a checkout or an installed package alike. */
export function shippedPath(...parts: string[]): string {
  return join(import.meta.dirname, "..", "..", ...parts);
}
