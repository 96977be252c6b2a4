packages: [packages/*]
catalog: {'@fx/core': ^1.0.0}
catalogs: {next: {fx-host: ^2.0.0}}
overrides: {'@fx/core>fx-leaf': 1.1.0}
patchedDependencies: {fx-mid: patches/fx-mid.patch}
packageExtensions: {fx-mid: {dependencies: {fx-safe: 2.0.0}}}
namedRegistries: {work: 'https://registry.example.com/work/'}
configDependencies: {fx-config: 1.0.0}
lockfile: {format: v13}
