export { connectIntercom, type Intercom, type IntercomOptions, type Region } from "./client.ts";
export { intercomTools } from "./tools.ts";
