#!/usr/bin/env node
// @ts-check
// Runs the fscan binary of this platform's package, and ends as it ends.
"use strict";

const { spawn } = require("node:child_process");
const { constants } = require("node:os");

const windows = process.platform === "win32";

/** @type {NodeJS.Signals[]} */
const relayedSignals = windows ? ["SIGINT", "SIGBREAK"] : ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"];

/**
 * Exits with 2, fscan's code for "nothing was scanned". Node's own 1 would mean a finding.
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  console.error(`fscan: ${message}`);
  process.exit(2);
}

/** @returns {string} */
function findBinary() {
  const platform = `${process.platform}-${process.arch}`;
  const name = `@fscan-dev/fscan-${platform}`;
  try {
    return require.resolve(`${name}/bin/${windows ? "fscan.exe" : "fscan"}`);
  } catch {
    return fail(
      `the package ${name}, which holds the program for ${platform}, is not installed.\n` +
        "Install again on this machine with optional dependencies allowed (no --omit=optional).\n" +
        "Packages exist for Linux, macOS and Windows on x64 and arm64; elsewhere, build fscan with Go.",
    );
  }
}

/** @param {unknown} error */
function failToStart(error) {
  fail(`cannot start the program: ${error instanceof Error ? error.message : error}`);
}

function main() {
  /** @type {import("node:child_process").ChildProcess | undefined} */
  let child;

  // Listening before the start leaves no moment in which a signal orphans the child.
  for (const signal of relayedSignals) {
    process.on(signal, () => {
      // A Windows console tells the child itself, and kill() there allows no clean-up.
      if (!windows) child?.kill(signal);
    });
  }

  try {
    child = spawn(findBinary(), process.argv.slice(2), { stdio: "inherit" });
  } catch (error) {
    return failToStart(error);
  }
  child.on("error", failToStart);
  child.on("exit", (code, signal) => {
    if (signal === null) process.exit(code ?? 2);
    // The shell's convention stands in for a signal that Node ignores, such as SIGPIPE.
    process.exitCode = 128 + constants.signals[signal];
    process.removeAllListeners(signal);
    process.kill(process.pid, signal);
  });
}

main();
