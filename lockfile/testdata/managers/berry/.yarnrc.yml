catalog:
  is-number: ^6.0.0
