import type { JsonObject } from "../../base/json.ts";

export interface Admin {
  id: string;
  name: string;
  email: string;
  team_ids: number[];
}

export interface Company {
  id: string;
  name: string;
  custom_attributes: JsonObject;
}

export interface Contact {
  id: string;
  name: string | null;
  email: string | null;
  role?: "user" | "lead";
  last_seen_at?: number;
  custom_attributes: JsonObject;
  companyIds: string[];
}

export interface Part {
  id: string;
  part_type: string;
  body: string | null;
  created_at: number;
  author: { type: string; id: string; name?: string | null; email?: string | null };
  redacted?: boolean;
}

export interface Conversation {
  id: string;
  contactIds: string[];
  state: "open" | "snoozed" | "closed";
  /** The customer's opening message, as HTML. */
  body: string;
  created_at: number;
  updated_at: number;
  parts: Part[];
  /** A back-office ticket, which only the ticket endpoint can read. */
  isTicket?: boolean;
}

export interface Article {
  id: string;
  title: string;
  /** As HTML. */
  body: string;
  url: string;
  state: "published" | "draft";
}

export interface IntercomData {
  appId: string;
  region: string;
  clientSecret: string;
  /** The stand-in's clock in Unix seconds. Each new part moves it on by one. */
  now: number;
  /** The first one owns the access token. */
  admins: Admin[];
  companies: Company[];
  contacts: Contact[];
  conversations: Conversation[];
  articles?: Article[];
  /** What the app may not do, such as "Read tickets". */
  missingPermissions?: string[];
}

const NOW = Date.parse("2026-11-05T10:00:00Z") / 1000;
const SUPPORT_TEAM = 7001;

const CUSTOMERS = [
  {
    company: "Acme Inc",
    name: "Dana Whitfield",
    email: "billing@acme.example",
    stripeId: "cus_Qa81kTzAcme01",
    question: "Our November invoice is $480 higher than October's. Can you tell me why?",
  },
  {
    company: "Harbor",
    name: "Theo Marsh",
    email: "billing@harbor.example",
    stripeId: "cus_Rb27mWxHarb02",
    question: "Why did our invoice change by $225 this month?",
  },
  {
    company: "Juniper Labs",
    name: "Priya Nair",
    email: "billing@juniperlabs.example",
    stripeId: null,
    question: "Could you walk me through our latest invoice?",
  },
];

const MORE_CUSTOMERS: typeof CUSTOMERS = [
  {
    company: "Maple Row",
    name: "Iris Novotny",
    email: "accounts@maplerow.example",
    stripeId: "cus_Td41pXzMapl06",
    question: "There are two payments of $360 on our statement. Also, calendar sync has stopped for us.",
  },
  {
    company: "Orchard",
    name: "Felix Adeyemi",
    email: "finance@orchard.example",
    stripeId: "cus_Ue53qYaOrch07",
    question: "We were told that $240 would be refunded, and nothing has arrived.",
  },
  {
    company: "Tidewater",
    name: "Greta Lund",
    email: "ap@tidewater.example",
    stripeId: "cus_Vf65rZbTide08",
    question: "Calendar sync stopped on Monday. Is that on your side?",
  },
];

const ARTICLES: Article[] = [
  {
    id: "9100001",
    title: "Refunds",
    body: "<p>Our refund policy: a payment can be refunded within 30 days. It goes back to the card that paid.</p>",
    url: "https://help.team.example/articles/refunds",
    state: "published",
  },
];

/** `attribute` is the custom attribute in which this workspace keeps the Stripe id. */
export function demoIntercomData({ attribute = "stripe_customer_id" }: { attribute?: string } = {}): IntercomData {
  return workspaceOf(CUSTOMERS, attribute);
}

/** The story's workspace, with the further customers of `deskStripeData` and a help article. */
export function deskIntercomData(): IntercomData {
  return { ...workspaceOf([...CUSTOMERS, ...MORE_CUSTOMERS], "stripe_customer_id"), articles: ARTICLES };
}

function workspaceOf(customers: typeof CUSTOMERS, attribute: string): IntercomData {
  const contactId = (index: number): string => `6720c1a4e5b3f2a9d0c4e10${index + 1}`;
  const companyId = (index: number): string => `6720b7f09a1d4c3e8b5fa20${index + 1}`;
  return {
    appId: "kn4ckdem",
    region: "US",
    clientSecret: "stand-in-client-secret",
    now: NOW,
    admins: [
      { id: "8100001", name: "Knack", email: "knack@team.example", team_ids: [] },
      { id: "8100002", name: "Maya Chen", email: "maya@team.example", team_ids: [SUPPORT_TEAM] },
      { id: "8100003", name: "Sam Ortiz", email: "sam@team.example", team_ids: [SUPPORT_TEAM] },
      { id: "8100004", name: "Olive Park", email: "olive@team.example", team_ids: [] },
    ],
    companies: customers.map(({ company }, index) => ({ id: companyId(index), name: company, custom_attributes: {} })),
    contacts: customers.map(({ name, email, stripeId }, index) => ({
      id: contactId(index),
      name,
      email,
      custom_attributes: stripeId ? { [attribute]: stripeId } : {},
      companyIds: [companyId(index)],
    })),
    conversations: customers.map(({ question }, index) => ({
      id: `21547000000010${index + 1}`,
      contactIds: [contactId(index)],
      state: "open",
      body: `<p>${question}</p>`,
      created_at: NOW - 3600 * (index + 1),
      updated_at: NOW - 3600 * (index + 1),
      parts: [],
    })),
  };
}
