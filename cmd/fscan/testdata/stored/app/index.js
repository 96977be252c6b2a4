const used = require('fx-used')
const unused = require('fx-unused')

used.parse(process.argv[2], { deep: true })
unused.parse(process.argv[2], { deep: false })
