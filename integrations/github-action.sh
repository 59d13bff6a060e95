#!/usr/bin/env bash
# The step of action.yml: analyses once, then writes annotations, a summary, SARIF and the page.
set -euo pipefail

if [ -z "${BUNDLE:-}" ] && [[ -n ${ACTION_REPOSITORY:-} && ${ACTION_REF:-} == v[0-9]*.*.* ]]; then
  BUNDLE=$GITHUB_SERVER_URL/$ACTION_REPOSITORY/releases/download/$ACTION_REF/roofline-linux-x86_64.tar.gz
fi
if [ -z "${ROOFLINE:-}" ] && [ -n "${BUNDLE:-}" ]; then
  # Always the same place, since the cache's entries name it.
  if [[ $BUNDLE == *://* ]]; then curl -fsSL --retry 3 "$BUNDLE"; else cat "$BUNDLE"; fi |
    tar -xzf - -C "$RUNNER_TEMP"
  ROOFLINE=$RUNNER_TEMP/roofline/bin/roofline
elif [ -z "${ROOFLINE:-}" ]; then
  echo "::notice::This is no release of roofline, so it is built. Name a release or a bundle to spare that."
  own=$(dirname "${BASH_SOURCE[0]}")/..
  "$own/tools/dev" build
  ROOFLINE=$own/build/bin/roofline
fi
read -ra arguments <<<"${ARGUMENTS:-}"
report=$(mktemp)
trap 'rm -f "$report"' EXIT

status=0
"$ROOFLINE" check ${BUILD_DIR:+-p "$BUILD_DIR"} ${SINCE:+--since "$SINCE"} --format json \
  "${arguments[@]}" >"$report" || status=$?
[ -s "$report" ] || exit "$status"

# The verdict and the errors have been given above.
show() { "$ROOFLINE" report "$report" --format "$1" 2>/dev/null; }
show github
show markdown >>"$GITHUB_STEP_SUMMARY"
[ -z "${SARIF:-}" ] || show sarif >"$SARIF"
[ -z "${HTML:-}" ] || show html >"$HTML"
exit "$status"
