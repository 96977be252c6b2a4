#!/usr/bin/env bash
# Says where the database is kept between runs, and under which cache key.
# shellcheck source=action/common.sh
source "$GITHUB_ACTION_PATH/action/common.sh"

# A job that names its own database also looks after it.
[[ -z ${FSCAN_DB:-} ]] || exit 0

# Another version may write another format, and a snapshot holds other data.
snapshot=${INPUT_SNAPSHOT_URL:-${FSCAN_SNAPSHOT_URL:-}}
identity=$({ "$BINARY" --version && echo "$snapshot"; } | git hash-object --stdin)
name=fscan-database-${identity:0:12}
# An online scan's cache lacks the export, and must not take the place of one that has it.
if enabled online "$INPUT_ONLINE"; then name=fscan-online-${identity:0:12}; fi

# Outside the workspace, where a change could put a database of its own.
mkdir -p "$RUNNER_TEMP/$name"
output cached true
output folder "$RUNNER_TEMP/$name"
# One entry a day: one a run would push the repository's other caches out.
output key-prefix "$name-${RUNNER_OS:-}-"
output key "$name-${RUNNER_OS:-}-$(date -u +%Y-%m-%d)"
