const app = require("fastify")({ logger: { transport: { target: "pino-pretty" } } });

const schema = { querystring: { type: "object", properties: { name: { type: "string" } } }, response: { 200: { type: "object" } } };
app.get("/", { schema }, async () => ({}));
app.inject("/?name=lamp").then(() => app.close());
