// Serves the built site from a sub-path of a plain file server.
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { functionOf, ROOT } from "../support/irlens.js";

/** How many milliseconds a test waits for what it expects. */
export const PATIENCE = Number(process.env.PATIENCE ?? 30_000);

export const squareNamed = (name) => functionOf("%r = fmul float %x, %x").replace("@f", `@${name}`);

const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".wasm": "application/wasm",
  ".svg": "image/svg+xml",
};
const PREFIX = "/course/irlens/";

/** `change` may alter a file as it is served. */
export async function serveSite(change = (_name, content) => content) {
  const server = createServer(async (request, response) => {
    const name = new URL(request.url, "http://localhost").pathname.replace(PREFIX, "") || "index.html";
    const content = await readFile(join(ROOT, "web/dist", name)).catch(() => undefined);
    response
      .writeHead(content ? 200 : 404, { "content-type": TYPES[extname(name)] ?? "text/plain" })
      .end(content && change(name, content));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  server.unref();
  return {
    url: `http://127.0.0.1:${server.address().port}${PREFIX}`,
    stop: () => server.close().closeAllConnections(),
  };
}
