// @ts-check
// A gateway whose dependencies are pinned to vulnerable versions on purpose.
import cors from "@fastify/cors";
import proxy from "@fastify/http-proxy";
import multipart from "@fastify/multipart";
import session from "@fastify/secure-session";
import Fastify from "fastify";

/** @type {import("fastify").FastifyInstance} */
const gateway = Fastify({ logger: true });

await gateway.register(cors, { origin: "https://app.example.com" });
await gateway.register(session, { key: Buffer.from(process.env.SESSION_KEY ?? "", "hex") });
await gateway.register(multipart);
await gateway.register(proxy, { prefix: "/api", upstream: "http://127.0.0.1:4000" });
await gateway.listen({ port: 3000 });
