#!/usr/bin/env node
// An old Node must get as far as the message, so this file has no top-level await and imports nothing new by name.
import fs from "fs";
import module from "module";
import { isSupported, WRONG_NODE } from "./node-version.js";

if (isSupported(process.versions.node)) {
  module.enableCompileCache();
  // A checkout that was linked runs its sources. A package has only the build.
  const source = new URL("../src/cli/main.ts", import.meta.url);
  import(fs.existsSync(source) ? source : "../dist/cli/main.js");
} else {
  console.error(`${WRONG_NODE} Get it from https://nodejs.org/en/download.`);
  process.exitCode = 1;
}
