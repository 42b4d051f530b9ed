import { resolve } from "node:path";
import { parseArgs } from "node:util";
import type { Profile } from "../src/method/profile.ts";
import type { Embedder } from "../src/model/types.ts";
import { createRouter, type Route, type Router } from "../src/work/routing/router.ts";
import { atLeast, type Figure } from "./figure.ts";
import { drawMethods, type Labelled, loadClinc, requestsOf, shuffled } from "./support/clinc.ts";
import { loadMiniLm } from "./support/minilm.ts";

export const needsBenchDependencies = true;

const SEEDS = [1, 2, 3];
/** Each small install is also sent this many requests that are meant for none of its methods. */
const STRANGERS = 100;

type Outcome = Labelled & { route: Route };

interface Targets {
  right: number;
  routed: number;
  declined: number;
}

const percent = <T>(items: T[], test: (item: T) => boolean): number => (100 * items.filter(test).length) / items.length;
const isRouted = ({ route }: Outcome): boolean => route.kind === "routed";
const isRight = ({ route, methodId }: Outcome): boolean => route.kind === "routed" && route.methodId === methodId;
const inScope = (outcomes: Outcome[]): Outcome[] => outcomes.filter(({ methodId }) => methodId !== null);
const outOfScope = (outcomes: Outcome[]): Outcome[] => outcomes.filter(({ methodId }) => methodId === null);

function meanOf(draws: Outcome[][], measure: (outcomes: Outcome[]) => number): number {
  return draws.reduce((sum, outcomes) => sum + measure(outcomes), 0) / draws.length;
}

async function routeAll(router: Router, methods: Profile[], requests: Labelled[]): Promise<Outcome[]> {
  const outcomes: Outcome[] = [];
  for (const request of requests) outcomes.push({ ...request, route: await router.route(request.text, methods) });
  return outcomes;
}

/** Deals the methods out into installs of one, two and three. */
async function routeSmall(router: Router, methods: Profile[], requests: Labelled[], seed: number): Promise<Outcome[]> {
  const [left, mixed] = [shuffled(methods, seed), shuffled(requests, seed)];
  const outcomes: Outcome[] = [];
  for (let count = 0; left.length > 0; count++) {
    const install = left.splice(0, 1 + (count % 3));
    const isOwn = ({ methodId }: Labelled): boolean => install.some(({ id }) => id === methodId);
    const others = mixed.filter((request) => !isOwn(request));
    const start = (count * STRANGERS) % (others.length - STRANGERS);
    const strangers = others.slice(start, start + STRANGERS).map(({ text }) => ({ text, methodId: null }));
    outcomes.push(...(await routeAll(router, install, [...requests.filter(isOwn), ...strangers])));
  }
  return outcomes;
}

function figuresOf(mode: string, full: Outcome[][], small: Outcome[][], targets: Targets): Figure[] {
  const declined = (outcomes: Outcome[]): number => 100 - percent(outOfScope(outcomes), isRouted);
  const offered = meanOf(full, (outcomes) => percent(outOfScope(outcomes), ({ route }) => route.kind === "unsure"));
  console.error(
    `${mode}: "declined" means not routed. For ${offered.toFixed(1)}% of out-of-scope requests a method was still offered as possible.`,
  );
  return [
    atLeast(
      `${mode}: routed that are right, %`,
      meanOf(full, (all) => percent(all.filter(isRouted), isRight)),
      targets.right,
    ),
    atLeast(
      `${mode}: in scope routed, %`,
      meanOf(full, (all) => percent(inScope(all), isRouted)),
      targets.routed,
    ),
    atLeast(`${mode}: out of scope declined, %`, meanOf(full, declined), targets.declined),
    atLeast(
      `${mode}, 1 to 3 methods: own routed rightly, %`,
      meanOf(small, (all) => percent(inScope(all), isRight)),
      targets.routed,
    ),
    atLeast(`${mode}, 1 to 3 methods: others declined, %`, meanOf(small, declined), targets.declined),
  ];
}

/** `routing [DATA_DIR] [--validation]` */
export default async function routing(args: string[]): Promise<Figure[]> {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: { validation: { type: "boolean" } },
  });
  const data = await loadClinc(resolve(positionals[0] ?? "../shared/data"));
  const requests = requestsOf(data, values.validation ? "val" : "test");

  async function measure(mode: string, embedder: Embedder | null, targets: Targets): Promise<Figure[]> {
    // The router survives a failing embedder by falling back to words, which here would falsify the figures.
    const failures: unknown[] = [];
    const watched = embedder && {
      name: embedder.name,
      embed: (texts: string[]) =>
        embedder.embed(texts).catch((error: unknown) => {
          failures.push(error);
          throw error;
        }),
    };
    const router = createRouter({ embedder: watched, patienceMs: 3_600_000 });
    const [full, small]: [Outcome[][], Outcome[][]] = [[], []];
    for (const seed of SEEDS) {
      const methods = drawMethods(data, seed);
      full.push(await routeAll(router, methods, requests));
      small.push(await routeSmall(router, methods, requests, seed));
    }
    if (failures.length > 0) throw failures[0];
    return figuresOf(mode, full, small, targets);
  }

  const embedder = await loadMiniLm();
  return [
    ...(await measure("embeddings", embedder, { right: 95, routed: 70, declined: 90 })),
    ...(await measure("words", null, { right: 94, routed: 50, declined: 95 })),
  ];
}
