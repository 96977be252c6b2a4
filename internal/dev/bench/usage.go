package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/fscan-dev/fscan/report"
)

// usageRows measures usage evidence on generated TypeScript apps that have the demo's lockfile.
func (b *bench) usageRows() ([]row, error) {
	scans := map[int]command{}
	for _, files := range []int{100, 500, 5000} {
		scan, err := b.usageScan(files)
		if err != nil {
			return nil, err
		}
		scans[files] = scan
	}
	without := func(scan command) command {
		scan.args = append(slices.Clone(scan.args), "--no-usage")
		return scan
	}
	// Nothing in the demo is malware, so this scan has no findings.
	clean := scans[5000]
	clean.args = append(slices.Clone(clean.args), "--only", "malware")
	quick, err := b.quick(scans[100], without(scans[100]), clean, without(clean))
	if err != nil {
		return nil, err
	}
	transform, err := b.esbuild(filepath.Join(b.usageApp(5000), "src/**/*.ts"))
	if err != nil {
		return nil, err
	}
	var slow []sample
	for _, c := range []command{scans[500], scans[5000], transform} {
		s, err := b.slow(c, nil)
		if err != nil {
			return nil, err
		}
		slow = append(slow, s)
	}
	idle, small := ratio(quick[2].wall, quick[3].wall), ratio(quick[0].wall, quick[1].wall)
	tenth, large, esbuild := slow[0], slow[1], slow[2]
	return []row{{
		work:     "Usage evidence with no findings, 5,000 source files",
		measured: fmt.Sprintf("%.2f times the scan with `--no-usage`: %s against %s", idle, quick[2], quick[3]),
		target:   "no source read (at most 1.2 times)",
		met:      idle <= 1.2,
	}, {
		work:     "Usage evidence, 100 source files",
		measured: fmt.Sprintf("%.1f times the scan with `--no-usage`: %s against %s", small, quick[0], quick[1]),
		target:   "at most 8 times",
		met:      small <= 8,
	}, {
		work:     "Usage evidence, 5,000 source files",
		measured: fmt.Sprintf("%s; esbuild transforms them in %s", large, brief(esbuild.wall)),
		target:   "faster than esbuild, under 300 MB",
		met:      large.wall < esbuild.wall && large.peak < 300*megabyte,
	}, {
		work:     "Usage evidence, ten times the files (5,000 against 500)",
		measured: fmt.Sprintf("%.1f times the time, %.1f times the memory", ratio(large.wall, tenth.wall), large.peak/tenth.peak),
		target:   "at most 12 times each",
		met:      ratio(large.wall, tenth.wall) <= 12 && large.peak/tenth.peak <= 12,
	}}, nil
}

func (b *bench) usageApp(files int) string { return filepath.Join(b.work, "app-"+strconv.Itoa(files)) }

// usageScan writes an app, and checks that its scan settles findings both ways: giving up would be quick too.
func (b *bench) usageScan(files int) (command, error) {
	if err := writeApp(b.usageApp(files), files); err != nil {
		return command{}, err
	}
	scan, err := b.fscanScan(realRecords, b.usageApp(files))
	if err != nil {
		return command{}, err
	}
	r, err := b.report(scan)
	if err != nil {
		return command{}, err
	}
	for name, want := range map[string]report.UsageStatus{"@fastify/cors": report.InUse, "fastify": report.NotInUse,
		"lodash": report.NotInUse} {
		isSettled := func(f report.Finding) bool { return f.Package.Name == name && f.Usage != nil && f.Usage.Status == want }
		if !slices.ContainsFunc(r.Findings, isSettled) {
			return command{}, fmt.Errorf("the app of %d files has no finding on %s that is %s", files, name, want)
		}
	}
	return scan, nil
}

// esbuild returns one run of esbuild's own command, on all cores.
func (b *bench) esbuild(args ...string) (command, error) {
	program := filepath.Join(b.work, "esbuild")
	args = append([]string{program, "--outdir=" + filepath.Join(b.work, "built"), "--log-level=error"}, args...)
	return command{args: args}, build(program, "github.com/evanw/esbuild/cmd/esbuild")
}

// writeApp writes an app of about that many files: a server, and features of five files each, whose routes are autoloaded.
func writeApp(dir string, files int) error {
	texts := map[string]string{"src/server.ts": appServer}
	for _, name := range []string{"package.json", "package-lock.json"} {
		text, err := os.ReadFile(filepath.Join("testdata", "demo", name))
		if err != nil {
			return err
		}
		texts[name] = string(text)
	}
	for i := range files / 5 {
		fill := strings.NewReplacer("§", strconv.Itoa(i))
		for name, text := range map[string]string{
			"src/routes/item§/index.ts": appRoutesHead + repeat(appRoute, 6) + "};\nexport default routes;\n",
			"src/item§/schemas.ts":      repeat(appSchema, 6),
			"src/item§/service.ts":      appServiceHead + repeat(appServiceFunction, 6),
			"src/item§/repository.ts":   "export class Repository {\n" + repeat(appRepositoryMethod, 8) + "}\n",
			"src/item§/service.test.ts": appTestHead + repeat(appTest, 6),
		} {
			texts[fill.Replace(name)] = fill.Replace(text)
		}
	}
	return writeTexts(dir, texts)
}

// repeat numbers each copy of part where it has ¤.
func repeat(part string, times int) string {
	var all strings.Builder
	for i := range times {
		all.WriteString(strings.ReplaceAll(part, "¤", strconv.Itoa(i)))
	}
	return all.String()
}

func writeTexts(dir string, texts map[string]string) error {
	for name, text := range texts {
		if err := os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
			return err
		}
	}
	return nil
}

// The parts of the app. § stands for the number of a feature, and ¤ for that of a repetition.
const (
	appServer = `import { join } from "node:path";
import autoload from "@fastify/autoload";
import cors from "@fastify/cors";
import proxy from "@fastify/http-proxy";
import multipart from "@fastify/multipart";
import session from "@fastify/secure-session";
import Fastify from "fastify";

const app = Fastify({ logger: true });
await app.register(cors, { origin: process.env.ORIGIN, hook: "onSend" });
await app.register(session, { cookie: { path: "/" } });
await app.register(multipart);
await app.register(proxy, { prefix: "/api", upstream: "http://127.0.0.1:4000" });
await app.register(autoload, { dir: join(import.meta.dirname, "routes") });
`
	appRoutesHead = `import { FastifyPluginAsync } from "fastify";
import * as schemas from "../../item§/schemas.js";
import * as service from "../../item§/service.js";

const routes: FastifyPluginAsync = async (app) => {
`
	appRoute = `  app.post<{ Body: schemas.Input¤ }>("/action¤", { schema: { body: schemas.input¤ } }, async (request, reply) => {
    const found = await service.action¤(request.body, request.log);
    if (found.length === 0) {
      return reply.code(404).send({ message: "Nothing matches " + request.body.name });
    }
    return { ...found[0], count: found.length };
  });
`
	appSchema = `export interface Input¤ { name: string; limit?: number; tags: string[] }
export const input¤ = {
  type: "object",
  required: ["name"],
  properties: { name: { type: "string" }, limit: { type: "integer", minimum: 1 }, tags: { type: "array", items: { type: "string" } } },
} as const;
`
	appServiceHead = `import _ from "old-lodash";
import type { FastifyBaseLogger } from "fastify";
import { Repository } from "./repository.js";

const repository = new Repository();
`
	appServiceFunction = `export async function action¤(input: { name: string; limit?: number }, log: FastifyBaseLogger) {
  const rows = await repository.find¤(input.name);
  log.debug({ rows: rows.length }, "action¤ of item§");
  const groups = _.groupBy(rows, (row) => row.owner);
  return Object.entries(groups).map(([owner, items]) => ({ owner, total: _.sumBy(items, "price") })).slice(0, input.limit ?? 20);
}
`
	appRepositoryMethod = `  async find¤(name: string): Promise<{ owner: string; price: number }[]> {
    const result = await globalThis.pool.query("select owner, price from item§ where name = $1 and kind = ¤", [name]);
    return result.rows.filter((row: { price: number }) => row.price > 0);
  }
`
	appTestHead = `import assert from "node:assert/strict";
import test from "node:test";
import * as service from "./service.js";
`
	appTest = `test("action¤ adds up each owner's items", async () => {
  const totals = await service.action¤({ name: "lamp", limit: 2 }, console);
  assert.deepEqual(totals, [{ owner: "a", total: 3 }, { owner: "b", total: 5 }]);
});
`
)
