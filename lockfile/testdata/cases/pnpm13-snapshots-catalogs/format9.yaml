---
lockfileVersion: '9.0'

importers:

  .:
    configDependencies:
      fx-config:
        specifier: 1.0.0
        version: 1.0.0

packages:

  fx-config@1.0.0:
    resolution: {integrity: sha512-vr7AHNHq0GSuMrefwz0zpp6Wk4qUuUE/sIdnY8auMI6d23TPsAtXTiBtnRWbBefv/IkfSxYi8fRBDTDvLjhWdQ==}

snapshots:

  fx-config@1.0.0: {}

---
lockfileVersion: '9.0'

settings:
  autoInstallPeers: true
  excludeLinksFromLockfile: false

catalogs:
  default:
    '@fx/core':
      specifier: ^1.0.0
      version: 1.0.0
  next:
    fx-host:
      specifier: ^2.0.0
      version: 2.0.0

overrides:
  '@fx/core>fx-leaf': 1.1.0

packageExtensionsChecksum: sha256-XnDjdQ71A3nCsKmcHmZzwDVaIbqx02gRLWyln5DA93A=

patchedDependencies:
  fx-mid: f2d582fa7bd89f76c08d94c4daca68502bb9e00ef7e9306dc6c25bf0acff9777

importers:

  .:
    dependencies:
      '@fx/util':
        specifier: jsr:^1.0.0
        version: '@jsr/fx__util@1.0.0'
      fx-kit:
        specifier: ^1.0.0
        version: 1.0.0
      fx-mid:
        specifier: ^1.0.0
        version: 1.0.0(patch_hash=f2d582fa7bd89f76c08d94c4daca68502bb9e00ef7e9306dc6c25bf0acff9777)
      fx-private:
        specifier: work:^1.0.0
        version: work:1.0.0
      fx-tar:
        specifier: https://registry.example.com/fx-tar/-/fx-tar-1.0.0.tgz
        version: 1.0.0
      fx-two:
        specifier: npm:fx-safe@^2.0.0
        version: fx-safe@2.0.0
      x:
        specifier: file:lib/x
        version: file:lib/x
      y:
        specifier: link:lib/y
        version: link:lib/y
    devDependencies:
      '@fx/core':
        specifier: 'catalog:'
        version: 1.0.0
    optionalDependencies:
      fx-mac:
        specifier: ^1.0.0
        version: 1.0.0

  packages/api:
    dependencies:
      fx-host:
        specifier: ^1.0.0
        version: 1.0.0
      fx-safe:
        specifier: ^1.0.0
        version: 1.0.0
      fx-wrap:
        specifier: ^1.0.0
        version: 1.0.0(fx-host@1.0.0)

  packages/web:
    dependencies:
      '@fx/api':
        specifier: workspace:^
        version: link:../api
      api:
        specifier: workspace:@fx/api@*
        version: link:../api
      api2:
        specifier: workspace:../api
        version: link:../api
      fx-host:
        specifier: catalog:next
        version: 2.0.0
      fx-wrap:
        specifier: ^1.0.0
        version: 1.0.0(fx-host@2.0.0)

packages:

  '@fx/core@1.0.0':
    resolution: {integrity: sha512-CLlMHIVPm0+G9C8idEim6lVgsh6V36ILNUpFDrMCGW1c/Xa5PY2AcRPkj1Vmr9UlYabF9pPlhTrTUqYfneIWZA==}

  '@jsr/fx__util@1.0.0':
    resolution: {integrity: sha512-7Sa11joQ0t3XT1aR1K8D9ULiE3+h6OGOcZn6G27wTjP5+7aWuH4K4CTF8E9ULEPTm1vXhg8gQPs6I7Sc4IEaug==}

  fx-host@1.0.0:
    resolution: {integrity: sha512-8zIxCcl+xY1eAWcLwxH+ibk5IKeMfBevynjsIOmfeaHR8pwiKGDSfjBN6+vS35iwBKRqeBVF6Pku6V4OWfJIsA==}

  fx-host@2.0.0:
    resolution: {integrity: sha512-limw/PemtzZDQiFxA0Wrq7uvPn2LG9k6fwUqjICk5UW96pT5H3F73NArrThRLAtd8RBo+lxvW13u4yfcHA14gw==}

  fx-kit@1.0.0:
    resolution: {integrity: sha512-C4zvoB6cJRuJP8MGdCYMxQv2pWk4oimazzRCFDkvsJUa5enQStqBlsiqlYyhq14C/zmTeJLHSy/TcTYVpP0Xew==}
    bundledDependencies:
      - fx-leaf

  fx-leaf@1.0.0:
    resolution: {integrity: sha512-R2GB5u+pQzHanhvnSGGkr2E/M++r0YW3gy0KtcMolFL9DaD0DiLCSNcDBWRkDZMsIgx0dxHw6KHxebWoWhfH7Q==}

  fx-leaf@1.1.0:
    resolution: {integrity: sha512-FNa7zdrg75x/iysXW0Q1J/MA6dpMP/tiZhMzniGTf4+X35MELKmDmTPOPbCfE+jGKA3ptDzqxdQ+IlxVuMSsow==}

  fx-mac@1.0.0:
    resolution: {integrity: sha512-6/NkNIPgRMbG4sUONKBs9CsqkJfESWHwhV8MZm1tmTyX/7OHvxPCaG/sbaHZ3MyVwCDfw9/9zuzY87IW7OLl8A==}
    os: [darwin]

  fx-mid@1.0.0:
    resolution: {integrity: sha512-U2z84sW3Plou65OTBxw2tFR3bie/R6V3TUekvXIt2IJnwLrVqHYQ+8HXJKFGmcN9BHliK3hIrcrVRB22Z2T6fQ==}

  fx-plugin@1.0.0:
    resolution: {integrity: sha512-0jIjWxkzg8qm3qwD316IJO29xmsyH2SHwofz9df0izdVS7bUZthfxc/ZxZ+wMqlnXwASgmqJYdXvHCCv51TujA==}
    peerDependencies:
      fx-absent: '*'
      fx-host: '*'
    peerDependenciesMeta:
      fx-absent:
        optional: true

  fx-private@work:1.0.0:
    resolution: {integrity: sha512-dQ+LE/v6IqddySpLfG8ShirhsT9netf6BNXGkPQ5jNO2+YA8NhyPpMxfwPfRbYs5/ZETOv/ha1tsCGQWW2ar0A==}

  fx-safe@1.0.0:
    resolution: {integrity: sha512-dKn6rVroBZAwqIgSrDGueXOz/7Ad2cJ7+lIMmMYxFLDoPgzj5zB+p2gO/FmiWCrY2hLtpYA6nVeqdymOhnMBgQ==}

  fx-safe@2.0.0:
    resolution: {integrity: sha512-MPF1aHjLWJol3ec8ct2PlAUQZkyAVVPf28eFAe/cvj9zk56PlyUJkDDlgFyXwiYgrKa8DDZAivCNeyDMqgZTNA==}

  fx-tar@1.0.0:
    resolution: {integrity: sha512-Yfx7jST+ouuWfRir4QhiEhO1yWuTA/RCsqW3qMHTN2I0XdrdczHSs9mc2Sh2M/Eduvz+Ej3NzBPRkS+9/l8oOQ==}

  fx-wrap@1.0.0:
    resolution: {integrity: sha512-8GW7ex1BhMbImV+Cxr7OvjePT/zs245lKiWnmR+1q/BWQwhbCFDjDShQMM6BL06tbmoct4jZpVjeSFAohfnzug==}

  x@file:lib/x:
    resolution: {directory: lib/x, type: directory}

snapshots:

  '@fx/core@1.0.0':
    dependencies:
      fx-leaf: 1.1.0

  '@jsr/fx__util@1.0.0': {}

  fx-host@1.0.0: {}

  fx-host@2.0.0: {}

  fx-kit@1.0.0: {}

  fx-leaf@1.0.0: {}

  fx-leaf@1.1.0: {}

  fx-mac@1.0.0:
    optional: true

  fx-mid@1.0.0(patch_hash=f2d582fa7bd89f76c08d94c4daca68502bb9e00ef7e9306dc6c25bf0acff9777):
    dependencies:
      fx-leaf: 1.0.0
      fx-safe: 2.0.0

  fx-plugin@1.0.0(fx-host@1.0.0):
    dependencies:
      fx-host: 1.0.0
      fx-old: fx-safe@1.0.0

  fx-plugin@1.0.0(fx-host@2.0.0):
    dependencies:
      fx-host: 2.0.0
      fx-old: fx-safe@1.0.0

  fx-private@work:1.0.0: {}

  fx-safe@1.0.0: {}

  fx-safe@2.0.0: {}

  fx-tar@1.0.0:
    dependencies:
      fx-safe: 2.0.0

  fx-wrap@1.0.0(fx-host@1.0.0):
    dependencies:
      fx-plugin: 1.0.0(fx-host@1.0.0)
    optionalDependencies:
      fx-mac: 1.0.0
    transitivePeerDependencies:
      - fx-absent
      - fx-host

  fx-wrap@1.0.0(fx-host@2.0.0):
    dependencies:
      fx-plugin: 1.0.0(fx-host@2.0.0)
    optionalDependencies:
      fx-mac: 1.0.0
    transitivePeerDependencies:
      - fx-absent
      - fx-host

  x@file:lib/x:
    dependencies:
      fx-leaf: 1.1.0
