import { appendFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

export function load(url, context, next) {
  if (url.startsWith("file:")) {
    appendFileSync(process.env.LOADED_FILES, fileURLToPath(url) + "\n");
  }
  return next(url, context);
}
