name: fscan
description: Fail a change that brings in vulnerable JavaScript packages, or keep a pull request that fixes them.
branding:
  icon: shield
  color: blue

inputs:
  mode:
    description: With scan, findings fail the job. With fix, the Action keeps one pull request that fixes them.
    default: scan
  path:
    description: The folder or lockfile to scan, relative to the workspace.
    default: .
  fail-on:
    description: >-
      The lowest severity that fails the job: low, medium, high, critical or none.
      Left empty, .fscan.yaml decides, and without that it is low.
    default: ""
  omit-dev:
    description: Leave out packages that are for development only.
    default: "false"
  only-new:
    description: On a pull request or in a merge queue, fail only for findings that the base does not have.
    default: "true"
  review:
    description: >-
      Set to block to fail a pull request for a flagged change, such as a new install script.
      Left empty, .fscan.yaml decides, and without that a flag is only shown.
    default: ""
  allow-unverified:
    description: Pass a change that steers the install in a way that fscan cannot check. Set it only once a maintainer has looked.
    default: "false"
  registry:
    description: The address of the registry to ask about new versions. Left empty, the runner's own npm settings decide.
    default: ""
  ignore-not-in-use:
    description: Show a finding without failing the job when the project's code does not meet its trigger.
    default: "false"
  ignore-tools:
    description: Show a finding without failing the job when only tools load its package, and not the app.
    default: "false"
  online:
    description: Ask OSV's API about the project's packages in place of downloading its export. This tells OSV their names.
    default: "false"
  upload-sarif:
    description: "Upload the findings to code scanning. Needs the permission security-events: write."
    default: "true"
  category:
    description: The code scanning category. Left empty, it is fscan, or fscan/PATH for another path than the root.
    default: ""
  snapshot-url:
    description: The address of a snapshot from `fscan db export`, to fetch in place of the public sources.
    default: ""
  snapshot-token:
    description: The bearer token for snapshot-url.
    default: ""
  token:
    description: >-
      The GitHub token for fetching the base commit and reading maintainers' advisories.
      In mode fix it pushes the branch and writes the pull request.
    default: ${{ github.token }}
  packages:
    description: In mode fix, the only packages to fix, with commas or line breaks between.
    default: ""
  workspaces:
    description: In mode fix, the names or folders of the only workspaces to fix, with commas or line breaks between.
    default: ""
  major:
    description: In mode fix, allow a new major version.
    default: "false"
  overrides:
    description: In mode fix, add an override where no upgrade of a parent admits the fix.
    default: "false"
  allow-breaking:
    description: In mode fix, apply an upgrade that is known to break a line. The pull request lists the lines to change.
    default: "false"
  verify:
    description: >-
      In mode fix, a shell command that must pass before and after an upgrade, in an installed copy.
      It runs your code and the new packages' on this runner, without the token.
    default: ""
  prune-overrides:
    description: In mode fix, remove the overrides that no longer change or guard anything.
    default: "false"
  pass-env:
    description: In mode fix, the names of further variables for the package manager, such as NPM_TOKEN, with spaces between.
    default: ""
  branch:
    description: In mode fix, the pull request's branch. Left empty, it is fscan/fix/BASE, with a suffix for a path, packages or workspaces.
    default: ""
  title:
    description: In mode fix, the title of the pull request and of its commit. Left empty, it says what kind of change it is.
    default: ""
  labels:
    description: In mode fix, the labels for a new pull request, with commas or line breaks between.
    default: ""
  reviewers:
    description: In mode fix, the users and teams (ORG/TEAM) to ask to review a new pull request, with commas or line breaks between.
    default: ""

outputs:
  exit-code:
    description: "fscan's exit code: 0 passed, 1 a finding or a flagged change blocks, 2 nothing was scanned, 3 incomplete."
    value: ${{ steps.scan.outputs.exit-code }}
  complete:
    description: Whether every lockfile and all required data could be read, as true or false.
    value: ${{ steps.scan.outputs.complete }}
  findings:
    description: The number of findings, without the ignored ones.
    value: ${{ steps.scan.outputs.findings }}
  blocking:
    description: The number of findings and flagged changes that fail the job.
    value: ${{ steps.scan.outputs.blocking }}
  ignored:
    description: The number of findings that the policy ignores.
    value: ${{ steps.scan.outputs.ignored }}
  changes:
    description: The number of packages that the pull request adds, removes or changes.
    value: ${{ steps.scan.outputs.changes }}
  flagged:
    description: The number of those changes that ask for a person's eye.
    value: ${{ steps.scan.outputs.flagged }}
  critical:
    description: The number of critical findings.
    value: ${{ steps.scan.outputs.critical }}
  high:
    description: The number of high findings.
    value: ${{ steps.scan.outputs.high }}
  medium:
    description: The number of medium findings.
    value: ${{ steps.scan.outputs.medium }}
  low:
    description: The number of low findings.
    value: ${{ steps.scan.outputs.low }}
  json-file:
    description: The path of the JSON report.
    value: ${{ steps.scan.outputs.json-file }}
  markdown-file:
    description: The path of the Markdown report.
    value: ${{ steps.scan.outputs.markdown-file }}
  html-file:
    description: The path of the HTML report.
    value: ${{ steps.scan.outputs.html-file }}
  sarif-file:
    description: The path of the SARIF report. Empty when uploading it would close real alerts.
    value: ${{ steps.scan.outputs.sarif-file }}
  fixed:
    description: In mode fix, the number of findings that the fix clears.
    value: ${{ steps.fix.outputs.fixed }}
  left:
    description: In mode fix, the number of findings that it leaves.
    value: ${{ steps.fix.outputs.left }}
  pull-request:
    description: "In mode fix, what became of the pull request: opened, updated, unchanged, closed, held, declined or none."
    value: ${{ steps.pull-request.outputs.outcome }}
  pull-request-url:
    description: In mode fix, the address of that pull request, if there is one.
    value: ${{ steps.pull-request.outputs.url }}

runs:
  using: composite
  steps:
    - name: Download fscan
      id: install
      shell: bash
      env:
        ACTION_REF: ${{ github.action_ref }}
        ACTION_REPOSITORY: ${{ github.action_repository }}
      run: bash "$GITHUB_ACTION_PATH/action/install.sh"

    - name: Restore the build
      id: built
      if: steps.install.outputs.build-key != ''
      uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ steps.install.outputs.build-folder }}
        key: ${{ steps.install.outputs.build-key }}

    - name: Set up Go
      if: steps.install.outputs.needs-go == 'true' && steps.built.outputs.cache-hit != 'true'
      uses: actions/setup-go@b7ad1dad31e06c5925ef5d2fc7ad053ef454303e # v7.0.0
      with:
        go-version: stable
        cache: false

    - name: Build fscan
      id: build
      if: steps.install.outputs.build-key != '' && steps.built.outputs.cache-hit != 'true'
      shell: bash
      env:
        BINARY: ${{ steps.install.outputs.binary }}
      run: bash "$GITHUB_ACTION_PATH/action/build.sh"

    - name: Save the build
      if: steps.build.outputs.keep == 'true'
      uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ steps.install.outputs.build-folder }}
        key: ${{ steps.install.outputs.build-key }}

    - name: Find the base commit
      id: base
      shell: bash
      env:
        INPUT_MODE: ${{ inputs.mode }}
        INPUT_PATH: ${{ inputs.path }}
        INPUT_TOKEN: ${{ inputs.token }}
        PULL_REQUEST_BASE: ${{ github.event.pull_request.base.sha }}
        PULL_REQUEST_HEAD: ${{ github.event.pull_request.head.sha }}
        MERGE_GROUP_BASE: ${{ github.event.merge_group.base_sha }}
      run: bash "$GITHUB_ACTION_PATH/action/base.sh"

    - name: Prepare the fix
      id: prepare
      if: inputs.mode != 'scan'
      shell: bash
      env:
        CHECKOUT: ${{ steps.base.outputs.checkout }}
        INPUT_MODE: ${{ inputs.mode }}
        INPUT_PATH: ${{ inputs.path }}
        INPUT_PACKAGES: ${{ inputs.packages }}
        INPUT_WORKSPACES: ${{ inputs.workspaces }}
        INPUT_BRANCH: ${{ inputs.branch }}
        INPUT_VERIFY: ${{ inputs.verify }}
        INPUT_TOKEN: ${{ inputs.token }}
      run: bash "$GITHUB_ACTION_PATH/action/fix-prepare.sh"

    - name: Locate the database
      id: database
      shell: bash
      env:
        BINARY: ${{ steps.install.outputs.binary }}
        INPUT_ONLINE: ${{ inputs.online }}
        INPUT_SNAPSHOT_URL: ${{ inputs.snapshot-url }}
      run: bash "$GITHUB_ACTION_PATH/action/database.sh"

    - name: Restore the database
      id: restore
      if: steps.database.outputs.cached == 'true'
      uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ steps.database.outputs.folder }}
        key: ${{ steps.database.outputs.key }}
        restore-keys: ${{ steps.database.outputs.key-prefix }}

    - name: Scan
      id: scan
      shell: bash
      env:
        BINARY: ${{ steps.install.outputs.binary }}
        BASE: ${{ steps.base.outputs.commit }}
        DATABASE_FOLDER: ${{ steps.database.outputs.folder }}
        INPUT_MODE: ${{ inputs.mode }}
        INPUT_PATH: ${{ inputs.path }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_OMIT_DEV: ${{ inputs.omit-dev }}
        INPUT_ONLY_NEW: ${{ inputs.only-new }}
        INPUT_REVIEW: ${{ inputs.review }}
        INPUT_ALLOW_UNVERIFIED: ${{ inputs.allow-unverified }}
        INPUT_REGISTRY: ${{ inputs.registry }}
        INPUT_IGNORE_NOT_IN_USE: ${{ inputs.ignore-not-in-use }}
        INPUT_IGNORE_TOOLS: ${{ inputs.ignore-tools }}
        INPUT_ONLINE: ${{ inputs.online }}
        INPUT_UPLOAD_SARIF: ${{ inputs.upload-sarif }}
        INPUT_CATEGORY: ${{ inputs.category }}
        INPUT_SNAPSHOT_URL: ${{ inputs.snapshot-url }}
        INPUT_SNAPSHOT_TOKEN: ${{ inputs.snapshot-token }}
        INPUT_TOKEN: ${{ inputs.token }}
      run: bash "$GITHUB_ACTION_PATH/action/scan.sh"

    - name: Choose the cache key
      id: keep
      if: steps.database.outputs.cached == 'true' && steps.restore.outputs.cache-hit != 'true'
      shell: bash
      env:
        DATABASE_FOLDER: ${{ steps.database.outputs.folder }}
        DAY_KEY: ${{ steps.database.outputs.key }}
        RESTORED_KEY: ${{ steps.restore.outputs.cache-matched-key }}
        MISSING_INPUTS: ${{ steps.scan.outputs.missing-inputs }}
      run: bash "$GITHUB_ACTION_PATH/action/keep.sh"

    # actions/cache by itself saves nothing in a job that fails, as this one may.
    - name: Save the database
      if: steps.keep.outputs.key != ''
      uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ steps.database.outputs.folder }}
        key: ${{ steps.keep.outputs.key }}

    - name: Upload to code scanning
      id: upload
      if: steps.scan.outputs.upload == 'true'
      continue-on-error: true
      uses: github/codeql-action/upload-sarif@8aad20d150bbac5944a9f9d289da16a4b0d87c1e # v4.36.2
      with:
        sarif_file: ${{ steps.scan.outputs.sarif-file }}
        category: ${{ steps.scan.outputs.category }}
        checkout_path: ${{ steps.base.outputs.checkout }}
        token: ${{ github.token }} # This action takes no other.

    # The package manager and the verify command run in this step, so it is given no token.
    - name: Fix
      id: fix
      if: inputs.mode == 'fix' && steps.scan.outputs.json-file != ''
      shell: bash
      env:
        BINARY: ${{ steps.install.outputs.binary }}
        CHECKOUT: ${{ steps.base.outputs.checkout }}
        DATABASE_FOLDER: ${{ steps.database.outputs.folder }}
        FIX_FOLDER: ${{ steps.prepare.outputs.folder }}
        WITHHELD_VARIABLES: ${{ steps.prepare.outputs.withheld-variables }}
        INPUT_PATH: ${{ inputs.path }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_OMIT_DEV: ${{ inputs.omit-dev }}
        INPUT_IGNORE_NOT_IN_USE: ${{ inputs.ignore-not-in-use }}
        INPUT_IGNORE_TOOLS: ${{ inputs.ignore-tools }}
        INPUT_ONLINE: ${{ inputs.online }}
        INPUT_SNAPSHOT_URL: ${{ inputs.snapshot-url }}
        INPUT_PACKAGES: ${{ inputs.packages }}
        INPUT_WORKSPACES: ${{ inputs.workspaces }}
        INPUT_MAJOR: ${{ inputs.major }}
        INPUT_OVERRIDES: ${{ inputs.overrides }}
        INPUT_ALLOW_BREAKING: ${{ inputs.allow-breaking }}
        INPUT_VERIFY: ${{ inputs.verify }}
        INPUT_PRUNE_OVERRIDES: ${{ inputs.prune-overrides }}
        INPUT_PASS_ENV: ${{ inputs.pass-env }}
      run: bash "$GITHUB_ACTION_PATH/action/fix.sh"

    - name: Update the pull request
      id: pull-request
      if: steps.fix.outcome == 'success'
      shell: bash
      env:
        CHECKOUT: ${{ steps.base.outputs.checkout }}
        FIX_FOLDER: ${{ steps.prepare.outputs.folder }}
        REPOSITORY: ${{ steps.prepare.outputs.repository }}
        BASE_BRANCH: ${{ steps.prepare.outputs.base-branch }}
        FIX_BRANCH: ${{ steps.prepare.outputs.branch }}
        FIXED: ${{ steps.fix.outputs.fixed }}
        FIX_FAILED: ${{ steps.fix.outputs.failed }}
        COMPLETE: ${{ steps.fix.outputs.complete }}
        BUILT_IN_TOKEN: ${{ github.token }}
        INPUT_TITLE: ${{ inputs.title }}
        INPUT_LABELS: ${{ inputs.labels }}
        INPUT_REVIEWERS: ${{ inputs.reviewers }}
        INPUT_TOKEN: ${{ inputs.token }}
      run: bash "$GITHUB_ACTION_PATH/action/fix-pull-request.sh"

    - name: Pass or fail the fix
      if: steps.fix.outcome == 'success'
      shell: bash
      env:
        FIXED: ${{ steps.fix.outputs.fixed }}
        LEFT: ${{ steps.fix.outputs.left }}
        FIX_FAILED: ${{ steps.fix.outputs.failed }}
        COMPLETE: ${{ steps.fix.outputs.complete }}
        MALWARE: ${{ steps.fix.outputs.malware }}
      run: bash "$GITHUB_ACTION_PATH/action/fix-gate.sh"

    - name: Pass or fail
      if: steps.fix.outcome == 'skipped'
      shell: bash
      env:
        EXIT_CODE: ${{ steps.scan.outputs.exit-code }}
        BLOCKING: ${{ steps.scan.outputs.blocking }}
        BLOCKING_CHANGES: ${{ steps.scan.outputs.blocking-changes }}
        UPLOAD_OUTCOME: ${{ steps.upload.outcome }}
      run: bash "$GITHUB_ACTION_PATH/action/gate.sh"
