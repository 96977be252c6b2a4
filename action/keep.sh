#!/usr/bin/env bash
# Says under which key to save the database, if it is to be saved.
# shellcheck source=action/common.sh
source "$GITHUB_ACTION_PATH/action/common.sh"

if [[ $MISSING_INPUTS == 0 ]]; then
  output key "$DAY_KEY"
  exit 0
fi

# An unfinished run saves what it fetched, or every run would start from the same
# old data. An entry cannot be replaced, so this one leaves the day's key free.
hour_key=$DAY_KEY-unfinished-$(date -u +%H)
if [[ -s $DATABASE_FOLDER/advisories.db && $RESTORED_KEY != "$hour_key" ]]; then
  output key "$hour_key"
fi
