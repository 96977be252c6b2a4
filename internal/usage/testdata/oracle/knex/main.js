// knex loads the driver at once, and connects only for a query. "postgresql" is its other name for the driver.
const db = require("knex")({ client: "postgresql", connection: { host: "127.0.0.1" } });

db("items").where({ name: "lamp" }).toString();
db.destroy();
