module.exports = (text) => require("yaml").parse(text);
