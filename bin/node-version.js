// Loaded before anything else, so it keeps to syntax that an old Node can parse.

/** isolated-vm ships binaries for 24 and 26 only, and Node warns about TypeScript before 24.3. */
export function isSupported(version) {
  const [major, minor] = version.split(".").map(Number);
  return (major === 24 && minor >= 3) || major === 26;
}

export const WRONG_NODE = `Knack needs Node 24 (24.3 or later) or 26, and this is Node ${process.versions.node}.`;
