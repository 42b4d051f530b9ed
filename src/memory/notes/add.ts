import { KnackError } from "../../base/errors.ts";
import { idFor } from "../../base/json.ts";
import { distinctById } from "../../base/lists.ts";
import { entitiesIn } from "../facts/read.ts";
import type { Guard } from "../guard.ts";
import { mentions, personEntity } from "../names.ts";
import { refusalToAdd } from "../policy.ts";
import { type Note, Scope, type Source } from "../records.ts";
import { keywordsOf } from "../words.ts";
import { withEmbeddings } from "./embed.ts";

const KEYWORDS = 6;
const NEIGHBOURS = 2;

export interface Draft {
  text: string;
  source: Source;
  context?: string;
  /** By default, now. */
  saidAt?: string;
  tags?: string[] | undefined;
  consent?: Scope[] | undefined;
}

export function keywordsFor(text: string): string[] {
  return keywordsOf(text, KEYWORDS);
}

async function noteFrom(guard: Guard, draft: Draft): Promise<Note> {
  const { memory, viewer, policy, now } = guard;
  const { text, source, context = "" } = draft;
  const about = await entitiesIn(guard, `${context}\n${text}`);
  const isAboutSpeaker = source.by && (/\b(I|[Mm]y|me)\b/.test(text) || mentions(text, source.by.name));
  const entities = [...about, ...(source.by && isAboutSpeaker ? [personEntity(source.by)] : [])];
  const cause = [viewer.audience, source.document ?? source.message ?? crypto.randomUUID(), context, text];
  return {
    kind: "note",
    id: idFor("note", memory.store.database.cipher.blind(JSON.stringify(cause))),
    workspace: policy.workspace,
    audience: viewer.audience,
    consent: draft.consent ?? Scope.options,
    tags: draft.tags ?? [],
    source,
    state: "active",
    learnedAt: draft.saidAt ?? now,
    text,
    context,
    history: [],
    keywords: keywordsFor(text),
    entities: distinctById(entities),
    before: [],
    after: [],
    links: [],
    disputedBy: [],
    embedding: null,
    isTended: false,
  };
}

/** Adds passages that follow one another, as in a document or a conversation. Each knows those around it. */
export async function addNotes(guard: Guard, drafts: Draft[]): Promise<Note[]> {
  const byId = new Map<string, Note>();
  for (const draft of drafts) {
    const note = await noteFrom(guard, draft);
    // Asked before anything is sent to be embedded.
    const refusal = refusalToAdd(guard.policy, guard.viewer, note);
    if (refusal) throw new KnackError("refused", refusal);
    byId.set(note.id, note);
  }
  const ids = [...byId.keys()];
  const known = new Map((await guard.notes(ids)).map((note) => [note.id, note]));
  const placed = [...byId.values()].map((note, at) => ({
    ...(known.get(note.id) ?? note),
    tags: note.tags,
    consent: note.consent,
    before: ids.slice(Math.max(0, at - NEIGHBOURS), at).reverse(),
    after: ids.slice(at + 1, at + 1 + NEIGHBOURS),
  }));
  const notes = await withEmbeddings(guard, placed);
  await guard.add(notes);
  return notes;
}
