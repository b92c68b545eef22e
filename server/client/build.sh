#!/usr/bin/env bash
# Usage: build.sh DIRECTORY. Builds the npm package there, with types made from the OpenAPI file.
set -euo pipefail
source=$(cd "$(dirname "$0")" && pwd)
tools=$source/../../tests/node_modules/.bin

mkdir -p "$1"
cd "$1"
cp "$source"/*.{ts,json,html} .
"$tools/openapi-typescript" "$source/../openapi.yaml" --output api.d.ts >/dev/null
"$tools/tsc"
npm pack --loglevel=error
