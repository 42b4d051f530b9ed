import type { Settings } from "../app/settings.ts";
import { connectIntercom, type Identity, type Intercom } from "../tools/intercom/client.ts";
import { errorOf, failed, failure, type Finding, ok, skipped } from "./finding.ts";

const intercomFailure = (error: unknown, fix: string): Finding => failure(error, fix, "INTERCOM_API_URL");

/** The searches match nobody, so that no customer's record is fetched for a test. */
const PERMISSIONS: Record<string, (intercom: Intercom) => Promise<unknown>> = {
  "Read and list users and companies": async (intercom) => {
    await intercom.searchContacts({ field: "email", operator: "=", value: "doctor@knack.invalid" }, 1);
    await intercom.findCompanies("knack.invalid");
  },
  "Read conversations": (intercom) => intercom.searchConversations({ field: "updated_at", operator: "<", value: 1 }, 1),
  "Read admins": (intercom) => intercom.listAdmins(),
};

async function examinePermission(name: string, read: Promise<unknown>): Promise<Finding> {
  const error = await errorOf(read);
  return error
    ? intercomFailure(error, `In the Developer Hub, give the app the permission "${name}".`)
    : ok(`The app has the permission "${name}".`);
}

async function examineAuthor(intercom: Intercom, adminId: string | undefined): Promise<Finding[]> {
  // A list that cannot be read has its own finding.
  const admins = adminId ? await intercom.listAdmins().catch(() => undefined) : undefined;
  if (!admins) return [];
  const author = admins.find(({ id }) => id === adminId);
  return [
    author
      ? ok(`Notes are written as ${author.name ?? author.id}.`)
      : failed(
          "INTERCOM_ADMIN_ID names no teammate.",
          "Set it to a teammate's id, or unset it to use the token's owner.",
        ),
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
    return [intercomFailure(error, fix)];
  }
  const { appId, region } = identity;
  return [
    ok(`The token works in the workspace ${appId}.`),
    region === settings.region
      ? ok(`The region is ${region}.`)
      : failed(`The workspace is hosted in ${region}, not in ${settings.region}.`, `Set INTERCOM_REGION=${region}.`),
    ...(await Promise.all(Object.entries(PERMISSIONS).map(([name, read]) => examinePermission(name, read(intercom))))),
    ...(await examineAuthor(intercom, settings.adminId)),
    skipped("The permissions to write notes are not tested, since a note cannot be deleted."),
    skipped(
      settings.clientSecret
        ? "INTERCOM_CLIENT_SECRET is set. Only a webhook from Intercom can test it."
        : "INTERCOM_CLIENT_SECRET is not set, so hand-offs are found by polling.",
    ),
  ];
}
