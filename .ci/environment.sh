# shellcheck shell=bash
# Sourced by each CI script: starts at the repository's root, and keeps tools and caches out of it.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit
export CI_TOOLS=${CI_TOOLS:-$HOME/.cache/draftagent-ci}
export MYPY_CACHE_DIR=$CI_TOOLS/mypy-cache RUFF_NO_CACHE=true PYTHONDONTWRITEBYTECODE=1

# Prints the repository's files that match the patterns, committed or not yet.
repository_files() { git ls-files --cached --others --exclude-standard -- "$@"; }

# Says what cannot run here. Under .ci/run, it also goes on the list that ends the run.
skip() { echo "Skipped: $*" | tee -a "${CI_SKIPPED:-/dev/null}"; }

# Node looks for packages beside a script, so scripts are copied to where the packages are.
compile_node_scripts() {
  rm -rf "$CI_TOOLS/node/source" "$CI_TOOLS/node/built"
  mkdir "$CI_TOOLS/node/source"
  repository_files '*.ts' '*.[cm]ts' '*.js' '*.[cm]js' | xargs -d '\n' cp --parents -t "$CI_TOOLS/node/source"
  cp .ci/tsconfig.json "$CI_TOOLS/node"
  "$CI_TOOLS/node/node_modules/.bin/tsc" --project "$CI_TOOLS/node"
}
