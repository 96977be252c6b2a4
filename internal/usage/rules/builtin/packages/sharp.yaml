rules:
  - ids: [GHSA-f88m-g3jw-g9cj]
    package: sharp
    kind: always
    trigger: An image is decoded. It does harm only if someone else made the image.
