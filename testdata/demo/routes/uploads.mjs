// @ts-check

/** @param {import("fastify").FastifyInstance} gateway */
export async function uploads(gateway) {
  gateway.post("/uploads", async (request) => {
    const part = await request.file();
    const content = await part?.toBuffer();
    return { bytes: content?.length ?? 0 };
  });
}
