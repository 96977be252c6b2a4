const path = require("node:path");
const { Worker } = require("node:worker_threads");
const Pool = require("piscina");

new Worker(path.join(__dirname, "thread.mjs"));

const pool = new Pool({ filename: path.join(__dirname, "task.js"), maxThreads: 1 });
pool.run("name: lamp").then(() => pool.destroy());
