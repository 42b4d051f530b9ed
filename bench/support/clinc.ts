import { hash } from "node:crypto";
import { join } from "node:path";
import { z } from "zod";
import { KnackError, messageOf } from "../../src/base/errors.ts";
import { readText } from "../../src/base/text.ts";
import { Profile } from "../../src/method/profile.ts";

const EXAMPLES_PER_METHOD = 10;

const Rows = z.array(z.tuple([z.string(), z.string()])).nonempty();
const Clinc = z.object({ train: Rows, val: Rows, oos_val: Rows, test: Rows, oos_test: Rows });
export type Clinc = z.infer<typeof Clinc>;

export interface Labelled {
  text: string;
  /** Null for a request that is out of scope. */
  methodId: string | null;
}

const idOf = (intent: string): string => intent.replaceAll("_", "-");

export async function loadClinc(dir: string): Promise<Clinc> {
  const path = join(dir, "clinc150.json");
  try {
    return Clinc.parse(JSON.parse(await readText(path)));
  } catch (error) {
    const cause = error instanceof z.ZodError ? "it does not hold CLINC150's splits" : messageOf(error);
    const remedy = "Save data/data_full.json of github.com/clinc/oos-eval under that name, or pass its folder.";
    throw new KnackError("usage", `Could not read ${path}: ${cause}. ${remedy}`, { cause: error });
  }
}

export function shuffled<T>(items: T[], seed: number): T[] {
  const keyed = items.map((item, index) => ({ item, key: hash("sha1", `${seed} ${index} ${JSON.stringify(item)}`) }));
  return keyed.sort((a, b) => (a.key < b.key ? -1 : 1)).map(({ item }) => item);
}

/** One method for each intent. It has its examples and nothing else: not even the intent's name is given away. */
export function drawMethods({ train }: Clinc, seed: number): Profile[] {
  return [...Map.groupBy(train, ([, intent]) => intent)].map(([intent, rows]) => {
    const texts = rows.map(([text]) => text);
    const examples = shuffled(texts, seed).slice(0, EXAMPLES_PER_METHOD);
    return Profile.parse({ id: idOf(intent), title: "", description: "", routing: { examples } });
  });
}

export function requestsOf(data: Clinc, split: "val" | "test"): Labelled[] {
  return [
    ...data[split].map(([text, intent]) => ({ text, methodId: idOf(intent) })),
    ...data[`oos_${split}`].map(([text]) => ({ text, methodId: null })),
  ];
}
