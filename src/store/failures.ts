import { codeOf, KnackError, messageOf, ServiceError } from "../base/errors.ts";

const FULL = /^(SQLITE_FULL|SQLITE_IOERR_SHMSIZE|ENOSPC|EDQUOT|53100)$/;
const UNWRITABLE = /^(SQLITE_(IOERR|READONLY|CANTOPEN|PERM).*|EACCES|EPERM|EROFS|ENOTDIR|EEXIST)$/;
const DAMAGED = /^SQLITE_(CORRUPT|NOTADB)/;
/** PostgreSQL's classes for a bad login and an unknown database. */
const TURNED_AWAY = /^(28\w{3}|3D000)$/;
/** PostgreSQL's for a replica, and for a role that lacks a right. */
const READ_ONLY = /^(25006|42501)$/;
/** The socket's errors, and PostgreSQL's for a broken connection, a shutdown and too many clients. */
const UNREACHABLE = /^(ECONN\w+|ETIMEDOUT|EPIPE|ENOTFOUND|EAI_AGAIN|E\w+UNREACH|08\w{3}|57P0\d|53300)$/;
/** node-postgres gives these no code. */
const CUT_OFF = /^(Connection terminated|timeout exceeded when trying|Client has encountered a connection error)/;

/** Puts a failure that an operator can mend into words. Any other error comes back as it is. */
export function explainFailure(error: unknown): unknown {
  const code = codeOf(error);
  const said = messageOf(error) || code;
  const refusal = (message: string): KnackError => new KnackError("refused", message, { cause: error });
  const outage = (message: string): KnackError => new ServiceError(message, { isTransient: true, cause: error });
  if (FULL.test(code)) return outage("The store's disk is full, so nothing can be saved. Free some space on it.");
  if (UNWRITABLE.test(code)) return outage(`The store's files cannot be used (${said}). Check KNACK_DATA_DIR.`);
  if (READ_ONLY.test(code)) return outage(`PostgreSQL will not let Knack write (${said}). Check KNACK_DATABASE_URL.`);
  if (code.startsWith("SQLITE_BUSY")) return outage("Another process has kept the store locked for too long.");
  if (DAMAGED.test(code)) return refusal(`The store's file is damaged (${said}). Restore it from a backup.`);
  if (TURNED_AWAY.test(code)) return refusal(`PostgreSQL turned Knack away (${said}). Check KNACK_DATABASE_URL.`);
  if (UNREACHABLE.test(code) || CUT_OFF.test(said)) return outage(`PostgreSQL cannot be reached (${said}).`);
  return error;
}

export function throwExplained(error: unknown): never {
  throw explainFailure(error);
}
