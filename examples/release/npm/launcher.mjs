#!/usr/bin/env node
// Runs the binary from this platform's package, on this process's own stdin, stdout and stderr.
import { spawn } from "node:child_process";
import { createRequire } from "node:module";
import { constants } from "node:os";

/** @type {NodeJS.Signals[]} */
const PASSED_ON = ["SIGHUP", "SIGINT", "SIGTERM"];
const require = createRequire(import.meta.url);

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  console.error(`draftagent-mcp: ${message}`);
  process.exit(2);
}

/** @returns {string} */
function findBinary() {
  /** @type {{ version: string, binaries: Record<string, { package: string, file: string }> }} */
  const { version, binaries } = require("./package.json");
  const platform = `${process.platform}-${process.arch}`;
  const binary = binaries[platform];
  if (!binary) {
    const built = Object.keys(binaries).join(", ");
    fail(`there is no binary for ${platform}, only for ${built}. Build one from the source, with Cargo.`);
  }
  try {
    return require.resolve(`${binary.package}/${binary.file}`);
  } catch {
    fail(`${binary.package}@${version}, which holds the binary, is missing. Install again with --include=optional.`);
  }
}

// These come first, or a signal just after the start would end this process alone.
for (const signal of PASSED_ON) {
  // Windows cannot send SIGHUP, and signals every process of a console itself.
  process.on(signal, () => process.platform === "win32" || server.kill(signal));
}
const server = spawn(findBinary(), process.argv.slice(2), { stdio: "inherit" });
server.on("error", (error) => fail(`the binary did not start: ${error.message}`));
server.on("exit", (code, signal) => {
  if (!signal) process.exit(code);
  // The caller sees the same signal or, if Node.js ignores that one, the code that a shell gives it.
  process.exitCode = 128 + constants.signals[signal];
  process.removeAllListeners(signal);
  process.kill(process.pid, signal);
});
