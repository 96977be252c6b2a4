catalog: {fx-host: 1.0.0}
