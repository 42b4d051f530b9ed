import { WebAPIHTTPError, WebAPIPlatformError, WebAPIRateLimitedError, WebAPIRequestError } from "@slack/web-api";
import { ServiceError, type ServiceFailure } from "../../base/errors.ts";

/** Keeps Slack's own code, such as `user_not_found`, for callers to whom it is an answer. */
export class SlackError extends ServiceError {
  readonly code: string | undefined;

  constructor(message: string, failure: ServiceFailure, code?: string) {
    super(message, failure);
    this.code = code;
  }
}

const PASSING = /^(internal_error|fatal_error|service_unavailable|request_timeout|rate_?limited)$/;
const BAD_TOKEN = /^(invalid_auth|not_authed|token_revoked|token_expired|account_inactive|not_allowed_token_type)$/;

function remedyFor(code: string, tokenName: string): string {
  if (BAD_TOKEN.test(code)) return `. Check ${tokenName}`;
  if (code === "missing_scope") return ". Give the app the scopes in manifest.yml and install it again";
  if (code === "not_in_channel" || code === "channel_not_found") return ". Invite Knack to the channel";
  return "";
}

/** Leaves out the SDK's error, which can quote a whole reply. */
export function toSlackError(doing: string, error: unknown, tokenName: string = "SLACK_BOT_TOKEN"): SlackError {
  const fail = (cause: string, failure: ServiceFailure, code?: string): SlackError =>
    new SlackError(`Could not ${doing}: ${cause}.`, failure, code);
  if (error instanceof WebAPIRateLimitedError)
    return fail("Slack's rate limit was reached", { isTransient: true, retryAfterMs: error.retryAfter * 1000 });
  if (error instanceof WebAPIHTTPError)
    return fail(`Slack answered ${error.statusCode}`, {
      isTransient: error.statusCode === 408 || error.statusCode >= 500,
    });
  if (error instanceof WebAPIRequestError) {
    const isLate = /^(Timeout|Abort)Error$/.test(error.original.name);
    return fail(isLate ? "Slack did not answer in time" : "Slack could not be reached", { isTransient: true });
  }
  // The SDK passes off a body that is not JSON as an error code.
  const code = error instanceof WebAPIPlatformError ? error.data.error : undefined;
  if (code === undefined || !/^\w{1,80}$/.test(code)) return fail("Slack's reply was garbled", { isTransient: true });
  return fail(`Slack said ${code}${remedyFor(code, tokenName)}`, { isTransient: PASSING.test(code) }, code);
}

/** Whether Slack turned the call down, so that trying again is of no use. */
export function isRefusal(error: unknown): boolean {
  return error instanceof ServiceError && !error.isTransient;
}
