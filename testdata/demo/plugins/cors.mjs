// @ts-check
import cors from "@fastify/cors";
import { config } from "../config.mjs";

/** @param {import("fastify").FastifyInstance} gateway */
export async function allowBrowsers(gateway) {
  await gateway.register(cors, {
    origin: config.origin,
    hook: "onSend",
  });
}
