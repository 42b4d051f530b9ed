// What App Home says. The surface only lays it out.
import { type Action, type Block, strongBlock, TEAM, textBlock } from "../base/task.ts";
import { plural, shorten } from "../base/text.ts";
import { dateOf, historyOf } from "../library/history.ts";
import { editionOf, labelOf, stateSuffix } from "../library/methods.ts";
import type { Members, Visibility } from "../library/scope.ts";
import { waitingFor } from "../library/waiting.ts";
import { DIGEST_TIME, hasDigest } from "../manage/digest.ts";
import { lessonFacts, lessonLine, lessonWords, rulebook, type RulebookEntry } from "../manage/rulebook.ts";
import { describeAccess } from "../manage/scope.ts";
import { alone, asLine, type Memory, rememberedAbout } from "../memory/index.ts";
import type { Method } from "../store/library-records.ts";
import type { Workplace } from "../work/workplace.ts";
import { SIGN_IN } from "./help.ts";
import * as overview from "../library/overview.ts";

interface Card {
  blocks: Block[];
  actions?: Action[];
}

export interface Section {
  heading: string;
  cards: Card[];
}

export interface HomeContext {
  knack: Workplace;
  memory: Memory;
  members: Members;
}

/** Which list is shown, and from which item. With no method, it is the front page and its list of methods. */
export interface Page {
  methodId: string;
  from: number;
  /** A method's history, in place of its checks. */
  isHistory?: boolean | undefined;
  /** The rulebook: every lesson of every method. */
  isLessons?: boolean | undefined;
}

export const FRONT_PAGE: Page = { methodId: "", from: 0 };
/** These buttons belong to the page itself. Every other one is an action of the inbox. */
export const TURN_PAGE = "page";
export const CHANGE_SCOPE = "scope";

// Together these keep a page within Slack's 100 blocks.
const MOST_WAITING = 6;
const MOST_METHODS = 10;
const MOST_LESSONS = 5;
const MOST_REMEMBERED = 10;
const MOST_ROWS = 20;
const MOST_LESSON_CARDS = 10;
const MOST_CHARS = 500;

const text = (words: string): Block => textBlock(shorten(words, MOST_CHARS));
const strong = (words: string): Block => strongBlock(shorten(words, MOST_CHARS));
const footnote = (words: string): Block => ({ kind: "footnote", text: shorten(words, MOST_CHARS) });
const only = (words: string): Card[] => [{ blocks: [text(words)] }];
const turnTo = (page: Page, label: string): Action => ({ name: TURN_PAGE, target: JSON.stringify(page), label });

function pager(page: Page, size: number, count: number, noun: string): Card[] {
  if (count <= size && page.from === 0) return [];
  const end = Math.min(count, page.from + size);
  const actions = [
    ...(page.from > 0 ? [turnTo({ ...page, from: Math.max(0, page.from - size) }, "Previous")] : []),
    ...(end < count ? [turnTo({ ...page, from: end }, "Next")] : []),
  ];
  return [{ blocks: [footnote(`Up to ${end} of ${plural(count, noun)}`)], actions }];
}

async function waitingCards({ knack }: HomeContext, visibility: Visibility): Promise<Card[]> {
  const cards = (await waitingFor(knack.store, visibility)).map(({ title, words, why, actions }) => ({
    blocks: [strong(title), text(words), ...(why.length > 0 ? [footnote(why.join(" "))] : [])],
    actions,
  }));
  const rest = cards.length - MOST_WAITING;
  return [...cards.slice(0, MOST_WAITING), ...(rest > 0 ? only(`${rest} more will follow these.`) : [])];
}

async function methodCard({ knack, members }: HomeContext, visibility: Visibility, method: Method): Promise<Card> {
  const { id, title, description } = method.profile;
  const edition = await editionOf(knack.store, method);
  const { users, owners } = await describeAccess(method, { policy: knack.policy, members }, visibility.person);
  const state = stateSuffix({ isRetired: method.isRetired, isProvisional: edition.isProvisional });
  const forOwners = [
    ...(method.audience === TEAM ? [{ name: CHANGE_SCOPE, target: id, label: "Change scope" }] : []),
    ...overview.rollBackActions(method, edition.version),
    ...overview.methodActions(method),
  ];
  return {
    blocks: [
      strong(title),
      text(description),
      footnote(`${labelOf(edition)}${state} · For ${users} · Owned by ${owners}`),
    ],
    actions: [
      turnTo({ methodId: id, from: 0 }, "Checks"),
      turnTo({ methodId: id, from: 0, isHistory: true }, "History"),
      ...(visibility.owns(id) ? forOwners : []),
    ],
  };
}

function listCards(lines: string[], most: number, whenEmpty: string): Card[] {
  if (lines.length === 0) return only(whenEmpty);
  const items = lines.slice(0, most).map((line) => shorten(line, MOST_CHARS));
  return [
    { blocks: [{ kind: "list", items: lines.length > most ? [...items, `and ${lines.length - most} more`] : items }] },
  ];
}

async function frontPage(context: HomeContext, visibility: Visibility, page: Page): Promise<Section[]> {
  const { store } = context.knack;
  const shown = visibility.methods.slice(page.from, page.from + MOST_METHODS);
  const [waiting, methods, lessons, remembered, isDigestOn] = await Promise.all([
    waitingCards(context, visibility),
    Promise.all(shown.map((method) => methodCard(context, visibility, method))),
    rulebook(store, visibility),
    rememberedAbout(context.memory, alone(visibility.person)),
    hasDigest(store, visibility.person.id),
  ]);
  const digest: Action = {
    name: "digest",
    target: isDigestOn ? "off" : "on",
    label: isDigestOn ? "Stop the weekly digest" : "Send me a weekly digest",
  };
  const welcome = "Mention me in a channel or write me a message. Correct an answer, and I learn from it.";
  const lately = listCards(lessons.map(lessonLine), MOST_LESSONS, "Nothing yet.");
  const hint = footnote("Tell me “remember that …” or “forget …” to change this.");
  const sections: Section[] = [
    { heading: "Knack", cards: [{ blocks: [text(welcome)], actions: [SIGN_IN] }] },
    { heading: "Waiting for you", cards: waiting },
    {
      heading: "Methods",
      cards: [
        ...(visibility.methods.length > 0 ? methods : only("No method is open to you.")),
        ...pager(page, MOST_METHODS, visibility.methods.length, "method"),
      ],
    },
    {
      heading: "Learned lately",
      cards: [
        ...lately,
        {
          blocks: isDigestOn ? [footnote(`Your digest comes ${DIGEST_TIME}.`)] : [],
          actions: [...(lessons.length > 0 ? [turnTo({ ...FRONT_PAGE, isLessons: true }, "All lessons")] : []), digest],
        },
      ],
    },
    {
      heading: "What I remember about you",
      cards: [...listCards(remembered.map(asLine), MOST_REMEMBERED, "Nothing."), { blocks: [hint] }],
    },
  ];
  return sections.filter(({ cards }) => cards.length > 0);
}

type MethodPage = (context: HomeContext, visibility: Visibility, method: Method, page: Page) => Promise<Section[]>;

const checksPage: MethodPage = async ({ knack }, visibility, method, page) => {
  const checks = await overview.checksOf(knack.store, page.methodId);
  const cards = checks.slice(page.from, page.from + MOST_ROWS).map((check) => ({
    blocks: [text(overview.titleOf(visibility, check)), footnote(overview.provenanceOf(visibility, check))],
    actions: visibility.owns(page.methodId) ? [overview.checkAction(check)] : [],
  }));
  const intro = text("No change to the method may fail an active check that passes today.");
  return [
    {
      heading: `Checks: ${method.profile.title}`,
      cards: [
        { blocks: [intro], actions: [turnTo(FRONT_PAGE, "Back")] },
        ...cards,
        ...pager(page, MOST_ROWS, checks.length, "check"),
      ],
    },
  ];
};

const historyPage: MethodPage = async ({ knack }, visibility, method, page) => {
  const where = { method_id: page.methodId };
  const lines = await historyOf(knack.store, visibility, where, { limit: MOST_ROWS, skip: page.from });
  const cards = [
    { blocks: [text("Who did what, newest first.")], actions: [turnTo(FRONT_PAGE, "Back")] },
    ...lines.map((line) => ({
      blocks: [text(line.text), footnote([dateOf(line.at), ...line.why].join(" · "))],
      actions: line.actions,
    })),
    ...pager(page, MOST_ROWS, await knack.store.history.count(where), "event"),
  ];
  return [{ heading: `History: ${method.profile.title}`, cards }];
};

function lessonCard(entry: RulebookEntry): Card {
  const { sentence, example, actions } = entry;
  const brief = (lines: string[]): string[] => [shorten(lines.join("\n"), MOST_CHARS)].filter(Boolean);
  const shown: Block[] = example
    ? [{ kind: "comparison", title: example.name, before: brief(example.before), after: brief(example.after) }]
    : [];
  return {
    blocks: [
      text(`${lessonWords(entry)}${sentence ? `\nRead as: ${sentence}` : ""}`),
      ...shown,
      footnote(lessonFacts(entry)),
    ],
    actions,
  };
}

async function lessonsPage({ knack }: HomeContext, visibility: Visibility, page: Page): Promise<Section[]> {
  const entries = await rulebook(knack.store, visibility);
  const intro = text("Newest first. Withdrawing a lesson keeps the later ones.");
  const cards = [
    { blocks: [intro], actions: [turnTo(FRONT_PAGE, "Back")] },
    ...entries.slice(page.from, page.from + MOST_LESSON_CARDS).map(lessonCard),
    ...pager(page, MOST_LESSON_CARDS, entries.length, "lesson"),
  ];
  return [{ heading: "Lessons", cards }];
}

export function homePage(context: HomeContext, visibility: Visibility, page: Page): Promise<Section[]> {
  if (page.isLessons) return lessonsPage(context, visibility, page);
  const method = visibility.method(page.methodId);
  if (!method) return frontPage(context, visibility, page.methodId ? FRONT_PAGE : page);
  return (page.isHistory ? historyPage : checksPage)(context, visibility, method, page);
}
