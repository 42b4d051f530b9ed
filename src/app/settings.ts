import { resolve } from "node:path";
import { z } from "zod";
import { KnackError } from "../base/errors.ts";
import { isSlackId } from "../base/task.ts";
import { splitList } from "../base/text.ts";
import { DIALECT_NAMES } from "../model/dialects.ts";
import type { ModelOptions } from "../model/types.ts";
import { type Env, readEnvFile } from "./env-file.ts";

export type Settings = ReturnType<typeof arrange>;

// No message quotes a value, since it may be a secret that was pasted into the wrong line.
const secret = z.string().regex(/^[!-~]+$/, "has a space or an unusual character in it; copy it again");
const secretOtherThan = (prefix: RegExp, problem: string): z.ZodString =>
  secret.refine((value) => !prefix.test(value), problem);
const webUrl = z.url({ protocol: /^https?$/, error: "must be a URL that starts with http:// or https://" });
const baseUrl = webUrl.transform((url) => url.replace(/\/+$/, ""));
const oneOf = <const T extends string>(...choices: T[]): z.ZodType<T, string> =>
  z
    .string()
    .toLowerCase()
    .pipe(z.enum(choices, `must be one of ${choices.join(", ")}`));
const wholeNumber = (least: number, most: number): z.ZodType<number, string> =>
  z
    .string()
    .refine(
      (text) => /^\d+$/.test(text) && Number(text) >= least && Number(text) <= most,
      `must be a whole number from ${least} to ${most}`,
    )
    .transform(Number);
const idList = (example: string): z.ZodType<string[], string> =>
  z
    .string()
    .transform(splitList)
    .refine(
      (ids) => ids.length > 0 && ids.every(isSlackId),
      `must list Slack ids such as ${example}, not names, with commas between them`,
    );
const SWITCH = { truthy: ["on", "true", "yes", "1"], falsy: ["off", "false", "no", "0"], error: "must be on or off" };

const Variables = z.object({
  SLACK_BOT_TOKEN: secretOtherThan(/^xapp-/, "holds an app-level token; the bot's starts with xoxb-").optional(),
  SLACK_APP_TOKEN: secretOtherThan(/^xox/, "holds a bot or user token; the app's starts with xapp-").optional(),
  SLACK_SIGNING_SECRET: secret.optional(),
  SLACK_API_URL: webUrl.transform((url) => url.replace(/\/*$/, "/")).optional(),
  INTERCOM_ACCESS_TOKEN: secret.optional(),
  INTERCOM_CLIENT_SECRET: secret.optional(),
  INTERCOM_REGION: oneOf("us", "eu", "au").default("us"),
  INTERCOM_ADMIN_ID: secret.optional(),
  INTERCOM_API_URL: baseUrl.optional(),
  STRIPE_API_KEY: secretOtherThan(/^pk_/, "holds a publishable key; a restricted one starts with rk_").optional(),
  STRIPE_API_URL: baseUrl.optional(),
  OPENAI_API_KEY: secret.optional(),
  OPENAI_BASE_URL: baseUrl.optional(),
  KNACK_MODEL: z.string().default("gpt-5.5"),
  KNACK_EMBEDDING_MODEL: z.string().optional(),
  KNACK_MODEL_TIMEOUT_MS: wholeNumber(1, 86_400_000).default(120_000),
  KNACK_MODEL_DIALECT: oneOf(...DIALECT_NAMES).optional(),
  KNACK_MODEL_CONTEXT_TOKENS: wholeNumber(1, 100_000_000).optional(),
  KNACK_MODEL_REVIEW: z.stringbool(SWITCH).default(true),
  KNACK_DATA_DIR: z.string().default(".knack"),
  KNACK_DATABASE_URL: z
    .string()
    .regex(/^postgres(ql)?:\/\//, "must be a URL that starts with postgres://")
    .optional(),
  KNACK_METHODS_DIR: z.string().optional(),
  KNACK_TOOLS_FILE: z.string().optional(),
  KNACK_MEMORY_FILE: z.string().optional(),
  KNACK_WORKSPACE: z.string().default("default"),
  KNACK_OWNERS: idList("U024BE7LH").default(() => []),
  KNACK_CHANNELS: idList("C024BE91L").default(() => []),
  KNACK_WRITES: oneOf("auto", "ask").default("auto"),
  KNACK_CONSOLE_URL: baseUrl.optional(),
  KNACK_CONSOLE_HOST: z.string().default("127.0.0.1"),
  KNACK_CONSOLE_PORT: wholeNumber(0, 65_535).default(3100),
  KNACK_ENCRYPTION_KEY: z.string().min(16, "must be at least 16 characters long").optional(),
  KNACK_RETENTION_DAYS: wholeNumber(1, 36_500).default(30),
  KNACK_TASKS_PER_HOUR: wholeNumber(1, 1_000_000).default(600),
  KNACK_MODEL_TOKENS_PER_DAY: wholeNumber(1, 1_000_000_000_000).default(10_000_000),
  KNACK_METRICS_TOKEN: secret.optional(),
  KNACK_LOG_LEVEL: oneOf("trace", "debug", "info", "warn", "error", "fatal", "silent").default("info"),
  HOST: z.string().default("127.0.0.1"),
  PORT: wholeNumber(0, 65_535).default(3000),
});
type Name = keyof typeof Variables.shape;

export const SETTING_NAMES = Object.keys(Variables.shape) as Name[];

/** Half a service is a mistake, and would otherwise pass for a service that was left out on purpose. */
const NEEDS: [Name, Name[]][] = [
  ["SLACK_APP_TOKEN", ["SLACK_BOT_TOKEN"]],
  ["SLACK_SIGNING_SECRET", ["SLACK_BOT_TOKEN"]],
  ["INTERCOM_CLIENT_SECRET", ["INTERCOM_ACCESS_TOKEN"]],
  ["KNACK_EMBEDDING_MODEL", ["OPENAI_API_KEY", "OPENAI_BASE_URL"]],
];

/** The environment wins over the file, even where it is blank; a blank value counts as not set. */
export function loadSettings(env: Env, { envFile }: { envFile?: string | undefined } = {}): Settings {
  const problems: string[] = [];
  const atHome = (path: string): string => (env.KNACK_HOME ? resolve(env.KNACK_HOME, path) : path);
  const file = envFile === undefined ? {} : readEnvFile(atHome(envFile), SETTING_NAMES, problems);
  const given: Env = Object.fromEntries(
    SETTING_NAMES.map((name) => [name, (env[name] ?? file[name])?.trim() || undefined]),
  );

  const { data, error } = Variables.safeParse(given);
  problems.push(...(error?.issues ?? []).map(({ path, message }) => `${String(path[0])} ${message}`));
  for (const [name, needed] of NEEDS) {
    if (given[name] && !needed.some((other) => given[other])) problems.push(`${name} needs ${needed.join(" or ")}`);
  }
  if (!data || problems.length > 0) throw settingsError(problems);

  // A path that was typed on the command line starts from where it was typed.
  for (const name of ["KNACK_DATA_DIR", "KNACK_METHODS_DIR", "KNACK_TOOLS_FILE", "KNACK_MEMORY_FILE"] as const) {
    const path = data[name];
    if (path && !env[name]?.trim()) data[name] = atHome(path);
  }
  return arrange(data);
}

function arrange(set: z.infer<typeof Variables>) {
  const { SLACK_BOT_TOKEN: botToken, INTERCOM_ACCESS_TOKEN: token, STRIPE_API_KEY: stripeKey } = set;
  const slack = { appToken: set.SLACK_APP_TOKEN, signingSecret: set.SLACK_SIGNING_SECRET, apiUrl: set.SLACK_API_URL };
  const intercom = {
    clientSecret: set.INTERCOM_CLIENT_SECRET,
    region: set.INTERCOM_REGION,
    adminId: set.INTERCOM_ADMIN_ID,
    baseUrl: set.INTERCOM_API_URL,
  };
  const model: ModelOptions & { embeddingModel?: string } = {
    apiKey: set.OPENAI_API_KEY,
    baseUrl: set.OPENAI_BASE_URL,
    model: set.KNACK_MODEL,
    embeddingModel: set.KNACK_EMBEDDING_MODEL,
    timeoutMs: set.KNACK_MODEL_TIMEOUT_MS,
    dialect: set.KNACK_MODEL_DIALECT,
    contextTokens: set.KNACK_MODEL_CONTEXT_TOKENS,
  };
  return {
    slack: botToken ? { botToken, ...slack } : undefined,
    intercom: token ? { token, ...intercom } : undefined,
    stripe: stripeKey ? { apiKey: stripeKey, baseUrl: set.STRIPE_API_URL } : undefined,
    model: model.apiKey || model.baseUrl ? model : undefined,
    modelReview: set.KNACK_MODEL_REVIEW,
    dataDir: set.KNACK_DATA_DIR,
    databaseUrl: set.KNACK_DATABASE_URL,
    methodsDir: set.KNACK_METHODS_DIR,
    toolsFile: set.KNACK_TOOLS_FILE,
    memoryFile: set.KNACK_MEMORY_FILE,
    workspace: set.KNACK_WORKSPACE,
    owners: set.KNACK_OWNERS,
    channels: set.KNACK_CHANNELS,
    writes: set.KNACK_WRITES,
    consoleUrl: set.KNACK_CONSOLE_URL,
    console: { host: set.KNACK_CONSOLE_HOST, port: set.KNACK_CONSOLE_PORT },
    encryptionKey: set.KNACK_ENCRYPTION_KEY,
    retentionDays: set.KNACK_RETENTION_DAYS,
    limits: { tasksPerHour: set.KNACK_TASKS_PER_HOUR, modelTokensPerDay: set.KNACK_MODEL_TOKENS_PER_DAY },
    metricsToken: set.KNACK_METRICS_TOKEN,
    host: set.HOST,
    port: set.PORT,
    logLevel: set.KNACK_LOG_LEVEL,
  };
}

/** Only `serve` needs a way for requests to come in. */
export function assertCanServe({ slack, intercom }: Settings): void {
  const slackWays = "SLACK_APP_TOKEN (Socket Mode) or SLACK_SIGNING_SECRET (HTTP)";
  if (slack && !slack.appToken && !slack.signingSecret) throw settingsError([`SLACK_BOT_TOKEN needs ${slackWays}`]);
  if (slack || intercom) return;
  throw settingsError([`there is nothing to serve: set SLACK_BOT_TOKEN with ${slackWays}, or INTERCOM_ACCESS_TOKEN`]);
}

function settingsError(problems: string[]): KnackError {
  return new KnackError("usage", ["The settings need mending:", ...problems.map((text) => `- ${text}`)].join("\n"));
}
