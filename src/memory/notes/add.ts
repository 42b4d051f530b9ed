import { KnackError } from "../../base/errors.ts";
import { distinctById, idFor } from "../../base/json.ts";
import { curateNote } from "../curation/notes.ts";
import { entitiesIn } from "../facts/read.ts";
import { type Guard, guarded, type Memory, refusalToAdd, sourceOf, type Viewer } from "../guard.ts";
import { type Labels, type Note, Scope, type Source } from "../records.ts";
import { keywordsOf, mentions, personEntity, sentencesOf, wordsOf } from "../words.ts";
import { activeNotes, withEmbeddings } from "./search.ts";

const NEIGHBOURS = 2;

export interface Draft extends Labels {
  text: string;
  source: Source;
  context?: string;
  /** By default, now. */
  saidAt?: string;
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
    keywords: keywordsOf(text),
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

const LONGEST_PASSAGE = 800;

interface Document extends Labels {
  /** Importing the same name again replaces what came from it. */
  name: string;
  text: string;
  format: "markdown" | "text";
}

export interface Imported {
  name: string;
  added: number;
  unchanged: number;
  removed: number;
}

function shortPassages(text: string): string[] {
  if (text.length <= LONGEST_PASSAGE) return [text];
  const pieces = sentencesOf(text).flatMap(
    (sentence) => sentence.match(new RegExp(`.{1,${LONGEST_PASSAGE}}(?=\\s|$)|.{${LONGEST_PASSAGE}}`, "gsu")) ?? [],
  );
  const passages: string[] = [];
  for (const piece of pieces) {
    const joined = `${passages.at(-1)} ${piece}`;
    if (passages.length > 0 && joined.length <= LONGEST_PASSAGE) passages[passages.length - 1] = joined;
    else passages.push(piece.trim());
  }
  return passages;
}

export async function importDocument(memory: Memory, viewer: Viewer, document: Document): Promise<Imported> {
  const { name, tags, consent } = document;
  // Loaded here, since a server never needs the Markdown parser.
  const { passagesOf } = await import("./document.ts");
  return guarded(memory, viewer, { action: "import" }, async (guard) => {
    if (document.text.includes("\0")) throw new KnackError("usage", `${name} is not a text file.`);
    const source = { ...sourceOf(viewer, "document"), by: null, document: name };
    const drafts = passagesOf(document)
      .flatMap(({ text, context }) =>
        shortPassages(text.trim()).map((part) => ({ text: part, context, source, tags, consent })),
      )
      .filter(({ text }) => wordsOf(text).length > 0);
    const earlier = (await guard.notesBy("document", name)).filter(({ audience }) => audience === viewer.audience);
    const notes = await addNotes(guard, drafts);
    const [old, kept] = [new Set(earlier.map(({ id }) => id)), new Set(notes.map(({ id }) => id))];
    for (const note of earlier) if (!kept.has(note.id)) await guard.remove(note);
    const added = kept.difference(old);
    for (const note of await activeNotes(guard, [...added])) await curateNote(guard, note);
    return { name, added: added.size, unchanged: kept.size - added.size, removed: old.difference(kept).size };
  });
}
