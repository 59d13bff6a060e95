#!/usr/bin/env bash
# The step of action.yml: analyses once, then writes annotations, a summary and SARIF.
set -euo pipefail

if [ -z "${ROOFLINE:-}" ]; then
  own=$(dirname "${BASH_SOURCE[0]}")/..
  "$own/tools/dev" build
  ROOFLINE=$own/build/bin/roofline
fi
read -ra arguments <<<"${ARGUMENTS:-}"
report=$(mktemp)
trap 'rm -f "$report"' EXIT

status=0
"$ROOFLINE" check -p "$BUILD_DIR" ${SINCE:+--since "$SINCE"} --format json "${arguments[@]}" \
  >"$report" || status=$?
[ -s "$report" ] || exit "$status"

# The verdict and the errors have been given above.
show() { "$ROOFLINE" report "$report" --format "$1" 2>/dev/null; }
show github
show markdown >>"$GITHUB_STEP_SUMMARY"
[ -z "${SARIF:-}" ] || show sarif >"$SARIF"
exit "$status"
