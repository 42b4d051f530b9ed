import type { Settings } from "../app/settings.ts";
import { ServiceError } from "../base/errors.ts";
import { connectIntercom, GROUP_SIZE, type Identity, type Intercom } from "../tools/intercom/client.ts";
import type { Permission } from "../tools/intercom/errors.ts";
import { findCustomers, openConversations } from "../tools/intercom/find.ts";
import { searchConversations } from "../tools/intercom/searches.ts";
import { failed, failure, type Finding, ok, skipped, warning } from "./finding.ts";

interface Reads {
  permission: Permission;
  /** What is lost without it, where Knack still works. */
  otherwise?: string;
  make(intercom: Intercom): Promise<unknown>;
}

const NO_CONTACTS = Array.from({ length: GROUP_SIZE }, (_, index) => index.toString(16).padStart(24, "0"));
/** The search that polling makes, for a time that is yet to come. */
const MOVED = { field: "updated_at", operator: ">", value: 2 ** 31 - 1 } as const;

/** Each kind of search that Knack makes, for values that match nobody. */
const READS: Reads[] = [
  {
    permission: "Read and list users and companies",
    async make(intercom) {
      // A look-up goes on without these, so they are asked for apart.
      await intercom.listContactAttributes();
      await findCustomers(intercom, ["Knack Invalid Doctor", "doctor@knack.invalid", "cus_knackDoctor"]);
    },
  },
  {
    permission: "Read conversations",
    async make(intercom) {
      await intercom.searchConversations(MOVED, 1);
      await intercom.searchConversations({ field: "contact_ids", operator: "=", value: NO_CONTACTS[0] }, 1);
      await openConversations(intercom, NO_CONTACTS);
      await searchConversations(intercom, "knack doctor", MOVED.value);
    },
  },
  {
    permission: "Read and List articles",
    otherwise: "Questions will not be answered from help articles.",
    make: (intercom) => intercom.searchArticles("knack doctor"),
  },
  { permission: "Read admins", make: (intercom) => intercom.listAdmins() },
  {
    permission: "Read tickets",
    otherwise: "Hand-offs in tickets will not be found.",
    make: (intercom) => intercom.searchTickets(MOVED, 1),
  },
];

async function examineReads(intercom: Intercom, { permission, otherwise, make }: Reads): Promise<Finding> {
  try {
    await make(intercom);
    return ok(`The reads under "${permission}" work.`);
  } catch (error) {
    if (!(error instanceof ServiceError) || error.reason !== "permission")
      return failure(error, "Check that the app is on API version 2.14, and INTERCOM_API_URL.", "INTERCOM_API_URL");
    const fix = `In the Developer Hub, give the app the permission "${permission}".`;
    return otherwise ? warning(`${error.message} ${otherwise}`, fix) : failed(error.message, fix);
  }
}

async function examineAuthor(intercom: Intercom, adminId: string | undefined): Promise<Finding[]> {
  // A list that cannot be read has its own finding.
  const admins = adminId ? await intercom.listAdmins().catch(() => undefined) : undefined;
  if (!admins) return [];
  const author = admins.find(({ id }) => id === adminId);
  const fix = "Set it to a teammate's id, or unset it to use the token's owner.";
  return [
    author
      ? ok(`Notes are written as ${author.name ?? author.id}.`)
      : failed("INTERCOM_ADMIN_ID names no teammate.", fix),
  ];
}

export async function examineIntercom({ intercom: settings }: Settings): Promise<Finding[]> {
  if (!settings) return [skipped("INTERCOM_ACCESS_TOKEN is not set.")];
  const intercom = connectIntercom(settings);
  let identity: Identity;
  try {
    identity = await intercom.identify();
  } catch (error) {
    const fix = `Copy INTERCOM_ACCESS_TOKEN from the app's Authentication page, and set INTERCOM_REGION (now ${settings.region}) to where the workspace is hosted.`;
    return [failure(error, fix, "INTERCOM_API_URL")];
  }
  const { appId, region } = identity;
  return [
    ok(`The token works in the workspace ${appId}.`),
    region === settings.region
      ? ok(`The region is ${region}.`)
      : failed(`The workspace is hosted in ${region}, not in ${settings.region}.`, `Set INTERCOM_REGION=${region}.`),
    ...(await Promise.all(READS.map((reads) => examineReads(intercom, reads)))),
    ...(await examineAuthor(intercom, settings.adminId)),
    skipped("The permissions to write notes are not tested, since a note cannot be deleted."),
    skipped(
      settings.clientSecret
        ? "INTERCOM_CLIENT_SECRET is set. Only a webhook from Intercom can test it."
        : "INTERCOM_CLIENT_SECRET is not set, so hand-offs are found by polling.",
    ),
  ];
}
