// Loaded into a server with --import. It kills the process at a chosen write to the store, as a power cut might.
// DIE_AT is "before|after N PATTERN": the Nth write that matches, counted from the first that stores a Slack message.
import Sqlite from "better-sqlite3";

const [, moment, nth, pattern] = /^(\w+) (\d+) (.*)$/.exec(process.env.DIE_AT ?? "") ?? [];
const { prepare } = Sqlite.prototype;
const die = () => process.kill(process.pid, "SIGKILL");
let count: number | undefined;

Sqlite.prototype.prepare = function (sql: string) {
  const statement = prepare.call(this, sql);
  const run = statement.run.bind(statement);
  statement.run = (...values) => {
    const flat = values.flat();
    if (flat.includes("slack.message")) count ??= 0;
    // With no pattern, every commit counts but those of the queue's upkeep and the health check.
    const isUpkeep = /^(begin|delete from "jobs")/.test(sql) || flat.includes("health");
    const isCommit = sql === "commit" || (!this.inTransaction && !isUpkeep);
    const isHit = count !== undefined && (pattern ? sql.includes(pattern) : isCommit) && ++count === Number(nth);
    if (isHit && moment === "before") die();
    const result = run(...values);
    if (isHit) die();
    return result;
  };
  return statement;
};
