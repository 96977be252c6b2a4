// What the browser tests share. html_fixtures_test.go describes the pages.
const path = require("node:path");
const { pathToFileURL } = require("node:url");

/** Keeps Chromium off the network. */
exports.chromiumArgs = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--host-resolver-rules=MAP * ~NOTFOUND",
];

/** @param {string} name A page, with or without a "#" part. */
exports.addressOf = (name) => {
  const [file, state] = name.split("#");
  return pathToFileURL(path.join(process.env.PAGES, `${file}.html`)).href + (state ? `#${state}` : "");
};
