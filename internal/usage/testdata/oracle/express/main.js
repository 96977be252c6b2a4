const path = require("node:path");
const express = require("express");

const app = express();
app.use(express.json());
app.set("views", path.join(__dirname, "views"));
app.set("view engine", "ejs");
app.render("page", { name: "lamp" }, (error) => {
  if (error) throw error;
});
