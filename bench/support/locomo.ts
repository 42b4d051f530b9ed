import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { describeIssues, KnackError } from "../../src/base/errors.ts";

const FILE = "locomo-half.json";

const Session = z.array(
  z.object({ speaker: z.string(), dia_id: z.string(), text: z.string(), blip_caption: z.string().optional() }),
);
const Samples = z.array(
  z.object({
    qa: z.array(z.object({ question: z.string(), evidence: z.array(z.string()), category: z.int() })),
    conversation: z.record(z.string(), z.unknown()),
  }),
);

export interface Turn {
  id: string;
  speaker: string;
  /** The speaker, the words and any photo's caption. Both systems get exactly this. */
  text: string;
  saidAt: string;
}

export interface Conversation {
  sessions: Turn[][];
  questions: { text: string; evidence: string[] }[];
}

function timeOf(stamp: unknown): string {
  const [time, day] = z.string().parse(stamp).split(" on ");
  return new Date(`${day} ${time} UTC`).toISOString();
}

/** Takes the data folder, or any file in LoCoMo's format. Category 5 has no answers, and is left out. */
export function readConversations(path: string | undefined): Conversation[] {
  const file = path?.endsWith(".json") ? path : join(path ?? "", FILE);
  if (!path || !existsSync(file))
    throw new KnackError("usage", `Give the folder that holds ${FILE}, or a LoCoMo file.`);
  const samples = Samples.safeParse(JSON.parse(readFileSync(file, "utf8")));
  if (!samples.success)
    throw new KnackError("usage", `${file} is not LoCoMo: ${describeIssues(samples.error).slice(0, 200)}`);

  return samples.data.map(({ qa, conversation }) => {
    const sessions = Object.keys(conversation)
      .filter((key) => /^session_\d+$/.test(key))
      .map((key) =>
        Session.parse(conversation[key]).map(({ speaker, dia_id, text, blip_caption }) => ({
          id: dia_id,
          speaker,
          text: `${speaker}: ${text}${blip_caption ? ` [${blip_caption}]` : ""}`,
          saidAt: timeOf(conversation[`${key}_date_time`]),
        })),
      );
    const ids = new Set(sessions.flat().map(({ id }) => id));
    const questions = qa
      .filter(({ category }) => category <= 4)
      .map(({ question, evidence }) => ({
        text: question,
        // Some labels hold several ids in one string, and a few name no turn.
        evidence: [...new Set(evidence.join(" ").match(/D\d+:\d+/g))].filter((id) => ids.has(id)),
      }));
    return { sessions, questions: questions.filter(({ evidence }) => evidence.length > 0) };
  });
}

/** Gives the ids of ten turns. */
export type Search = (question: string) => Promise<string[]>;

/** The share of each question's evidence that is found, averaged over the questions, in per cent. */
export async function recallAtTen(
  conversations: Conversation[],
  load: (conversation: Conversation) => Promise<Search>,
): Promise<number> {
  const shares: number[] = [];
  for (const conversation of conversations) {
    const search = await load(conversation);
    for (const { text, evidence } of conversation.questions) {
      const found = (await search(text)).slice(0, 10);
      shares.push(evidence.filter((id) => found.includes(id)).length / evidence.length);
    }
  }
  return (100 * shares.reduce((sum, share) => sum + share, 0)) / shares.length;
}
