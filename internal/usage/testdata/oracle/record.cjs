// Preloaded in every thread: adds each file that Node loads to the file that LOADED_FILES names.
const { appendFileSync } = require("node:fs");
const Module = require("node:module");
const { pathToFileURL } = require("node:url");

const load = Module.prototype.load;
Module.prototype.load = function (file) {
  appendFileSync(process.env.LOADED_FILES, file + "\n");
  return load.call(this, file);
};

// The hooks of ES modules run in a thread of their own, where this file is preloaded too.
const { isMainThread, parentPort } = require("node:worker_threads");
if (isMainThread || parentPort) {
  Module.register("./record-imports.mjs", pathToFileURL(__filename));
}
