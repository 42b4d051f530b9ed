import { lexer, type Token, type Tokens } from "marked";
import { KnackError } from "../../base/errors.ts";
import { guarded, sourceOf } from "../guard.ts";
import type { Scope } from "../records.ts";
import type { Memory, Viewer } from "../types.ts";
import { sentencesOf, wordsOf } from "../words.ts";
import { addNotes } from "./add.ts";
import { tendNote } from "./link.ts";
import { activeNotes } from "./search.ts";

const LONGEST_PASSAGE = 800;

interface Document {
  /** Importing the same name again replaces what came from it. */
  name: string;
  text: string;
  format: "markdown" | "text";
  tags?: string[] | undefined;
  consent?: Scope[] | undefined;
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

function textsOf(token: Token): string[] {
  if (token.type === "list") return (token as Tokens.List).items.map(({ text }) => text);
  if (token.type === "html") return [token.raw.replaceAll(/<!--.*?-->|<[^>]*>/gs, " ")];
  if (token.type !== "table") return "text" in token ? [String(token.text)] : [];
  const { header, rows } = token as Tokens.Table;
  return rows.map((row) => row.map((cell, at) => `${header[at]?.text}: ${cell.text}`).join("; "));
}

/** One passage for each paragraph, list item or table row, under the headings that lead to it. */
function passagesOf({ text, format }: Document): { text: string; context: string }[] {
  if (format === "text") return text.split(/\n\s*\n/).map((paragraph) => ({ text: paragraph, context: "" }));
  const headings: string[] = [];
  let leadIn = "";
  return lexer(text.replace(/^---\n\w+:.*?\n---\n/s, "")).flatMap((token) => {
    if (token.type === "space") return [];
    if (token.type === "heading") {
      headings.length = token.depth;
      headings[token.depth - 1] = token.text;
    }
    // "Never refund:" is half of what each item below it says.
    const context = [...headings, token.type === "list" && leadIn].filter(Boolean).join(" › ");
    leadIn =
      token.type === "paragraph" && token.text.endsWith(":") ? (sentencesOf(token.text.slice(0, -1)).at(-1) ?? "") : "";
    return token.type === "heading" ? [] : textsOf(token).map((passage) => ({ text: passage, context }));
  });
}

export function importDocument(memory: Memory, viewer: Viewer, document: Document): Promise<Imported> {
  const { name, tags, consent } = document;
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
    for (const note of await activeNotes(guard, [...added])) await tendNote(guard, note);
    return { name, added: added.size, unchanged: kept.size - added.size, removed: old.difference(kept).size };
  });
}
