version: 2
project_name: fscan

before:
  hooks:
    - scripts/generate-manuals build

builds:
  - main: ./cmd/fscan
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

# action/install.sh relies on the names of the archives and of the checksums.
archives:
  - name_template: "fscan_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - LICENSE
      - NOTICE
      - README*
      - docs/*
      - src: build/completions/*
        dst: completions
        strip_parent: true
      - src: build/man/*
        dst: man
        strip_parent: true

checksum:
  name_template: checksums.txt
  algorithm: sha256

nfpms:
  - formats: [deb, rpm]
    description: Finds vulnerable packages in JavaScript lockfiles and says what to upgrade to.
    homepage: https://github.com/fscan-dev/fscan
    maintainer: The fscan project
    license: Apache-2.0
    section: devel
    suggests: [git]
    contents:
      - src: LICENSE
        dst: /usr/share/doc/fscan/copyright
      - src: NOTICE
        dst: /usr/share/doc/fscan/NOTICE
      - src: build/man/*
        dst: /usr/share/man/man1/
      - src: build/completions/fscan.bash
        dst: /usr/share/bash-completion/completions/fscan
      - src: build/completions/fscan.fish
        dst: /usr/share/fish/vendor_completions.d/fscan.fish
      - src: build/completions/fscan.zsh
        dst: /usr/share/zsh/vendor-completions/_fscan
        packager: deb
      - src: build/completions/fscan.zsh
        dst: /usr/share/zsh/site-functions/_fscan
        packager: rpm

snapshot:
  version_template: "{{ incpatch .Version }}-snapshot.g{{ .ShortCommit }}"

release:
  github:
    owner: fscan-dev
    name: fscan
  prerelease: auto

changelog:
  sort: asc
