// @ts-check
// Packs the binaries that goreleaser left in dist/ as npm packages in dist/npm/:
// one for each platform, and the launcher that depends on them all.
import { execFileSync } from "node:child_process";
import { chmodSync, cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";

/**
 * @typedef {{type: string, path: string, goos: string, goarch: string}} Artifact
 * @typedef {{name: string, license: string, repository: object}} Manifest
 */

const root = fileURLToPath(new URL("..", import.meta.url));
const out = join(root, "dist", "npm");

/** @type {Record<string, string>} Node's names, where they differ from Go's. */
const nodeNames = { windows: "win32", amd64: "x64" };

/** @type {Artifact[]} */
const artifacts = JSON.parse(readFileSync(join(root, "dist", "artifacts.json"), "utf8"));
/** @type {{version: string}} */
const { version } = JSON.parse(readFileSync(join(root, "dist", "metadata.json"), "utf8"));
/** @type {Manifest} */
const launcher = JSON.parse(readFileSync(join(root, "npm", "fscan", "package.json"), "utf8"));

/**
 * @param {string} folder
 * @param {Manifest & Record<string, unknown>} manifest
 */
function pack(folder, manifest) {
  for (const file of ["LICENSE", "NOTICE"]) cpSync(join(root, file), join(folder, file));
  writeFileSync(join(folder, "package.json"), `${JSON.stringify(manifest, null, 2)}\n`);
  execFileSync("npm", ["pack", "--offline", "--loglevel=error", "--pack-destination", out], {
    cwd: folder,
    stdio: "inherit",
  });
}

/**
 * @param {Artifact} binary
 * @returns {string} The package's name.
 */
function packPlatform(binary) {
  const os = nodeNames[binary.goos] ?? binary.goos;
  const cpu = nodeNames[binary.goarch] ?? binary.goarch;
  const name = `${launcher.name}-${os}-${cpu}`;
  const folder = join(out, basename(name));
  const program = join(folder, "bin", basename(binary.path));
  cpSync(join(root, binary.path), program);
  chmodSync(program, 0o755);
  pack(folder, {
    name,
    version,
    description: `The fscan program for ${os} on ${cpu}. Install ${launcher.name} instead.`,
    license: launcher.license,
    repository: launcher.repository,
    os: [os],
    cpu: [cpu],
    // Yarn's Plug'n'Play cannot run a program from inside a zip.
    preferUnplugged: true,
  });
  return name;
}

const binaries = artifacts.filter((artifact) => artifact.type === "Binary");
if (binaries.length === 0) throw new Error("dist/ holds no binaries; run goreleaser first");

rmSync(out, { recursive: true, force: true });
const optionalDependencies = Object.fromEntries(binaries.map((binary) => [packPlatform(binary), version]).sort());
cpSync(join(root, "npm", "fscan"), join(out, "fscan"), { recursive: true });
pack(join(out, "fscan"), { ...launcher, version, optionalDependencies });
