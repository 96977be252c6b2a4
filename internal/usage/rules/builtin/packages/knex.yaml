rules:
  - ids: [GHSA-4jv9-3563-23j3, CVE-2016-20018]
    package: knex
    kind: option
    trigger: knex speaks to MySQL. Harm needs an object from outside as a value in a WHERE clause.
    when:
      call: knex
      where: { option: [client, dialect], matches: '^(mysql|maria)' }

  - ids: [GHSA-58v4-qwx5-7f59, CVE-2019-10757]
    package: knex
    kind: option
    trigger: knex speaks to SQL Server. Harm needs an identifier from outside.
    when:
      call: knex
      where: { option: [client, dialect], equals: mssql }
