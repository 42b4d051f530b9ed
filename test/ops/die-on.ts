// Loaded into a server with --import. It kills the process when it asks a service about DIE_ON, as a fault in a
// library might.
import { subscribe } from "node:diagnostics_channel";

subscribe("undici:request:create", ({ request }) => {
  if (request.path.includes(process.env.DIE_ON)) process.kill(process.pid, "SIGKILL");
});
