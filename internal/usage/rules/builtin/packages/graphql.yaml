rules:
  - ids: [GHSA-9pv7-vfvm-6vr7, CVE-2023-26144]
    package: graphql
    kind: call
    trigger: An untrusted query is validated, as a GraphQL server does for each request.
    workaround: Limit the size of queries.
    firm: true
    when:
      any:
        - call: graphql
        - use: graphql:graphqlSync|validate|specifiedRules|OverlappingFieldsCanBeMergedRule
        - use: "@apollo/server:ApolloServer"
          through: "@apollo/server"
