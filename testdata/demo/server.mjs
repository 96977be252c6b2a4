// @ts-check
// A gateway whose dependencies are pinned to vulnerable versions on purpose.
import proxy from "@fastify/http-proxy";
import multipart from "@fastify/multipart";
import session from "@fastify/secure-session";
import Fastify from "fastify";
import { config } from "./config.mjs";
import { allowBrowsers } from "./plugins/cors.mjs";
import { uploads } from "./routes/uploads.mjs";

/** @type {import("fastify").FastifyInstance} */
const gateway = Fastify({ logger: true, ...config.server });

await allowBrowsers(gateway);
await gateway.register(session, config.session);
await gateway.register(multipart);
await gateway.register(uploads);
await gateway.register(proxy, { prefix: "/api", upstream: "http://127.0.0.1:4000" });
await gateway.listen({ port: 3000 });
