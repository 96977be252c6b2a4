// @ts-check
export const config = {
  origin: process.env.ORIGIN ?? "https://app.example.com",
  server: { requestTimeout: 30_000 },
  session: { key: Buffer.from(process.env.SESSION_KEY ?? "", "hex"), cookie: { httpOnly: true } },
};
