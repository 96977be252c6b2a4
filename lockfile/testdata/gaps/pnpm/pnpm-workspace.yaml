packages: [packages/*]
catalog: {fx-host: 1.0.0}
overrides:
  "fx-tar>fx-safe": "1.0.0"
