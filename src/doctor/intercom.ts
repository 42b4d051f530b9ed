import type { Settings } from "../app/settings.ts";
import { connectIntercom, type Identity, type Intercom } from "../tools/intercom/client.ts";
import { failed, failure, type Finding, ok, probe, skipped } from "./finding.ts";

/** The searches match nobody, so that no customer's record is fetched for a test. */
const PERMISSIONS: Record<string, (intercom: Intercom) => Promise<unknown>> = {
  "Read and list users and companies": async (intercom) => {
    await intercom.searchContacts({ field: "email", operator: "=", value: "doctor@knack.invalid" }, 1);
    await intercom.findCompanies("knack.invalid");
  },
  "Read conversations": (intercom) => intercom.searchConversations({ field: "updated_at", operator: "<", value: 1 }, 1),
  "Read admins": (intercom) => intercom.listAdmins(),
};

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
  const permissions = Object.entries(PERMISSIONS).map(([name, read]) => {
    const found = read(intercom).then(() => ok(`The app has the permission "${name}".`));
    return probe(found, `In the Developer Hub, give the app the permission "${name}".`, "INTERCOM_API_URL");
  });
  return [
    ok(`The token works in the workspace ${appId}.`),
    region === settings.region
      ? ok(`The region is ${region}.`)
      : failed(`The workspace is hosted in ${region}, not in ${settings.region}.`, `Set INTERCOM_REGION=${region}.`),
    ...(await Promise.all(permissions)),
    ...(await examineAuthor(intercom, settings.adminId)),
    skipped("The permissions to write notes are not tested, since a note cannot be deleted."),
    skipped(
      settings.clientSecret
        ? "INTERCOM_CLIENT_SECRET is set. Only a webhook from Intercom can test it."
        : "INTERCOM_CLIENT_SECRET is not set, so hand-offs are found by polling.",
    ),
  ];
}
