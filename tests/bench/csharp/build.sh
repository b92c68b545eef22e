#!/usr/bin/env bash
# Usage: build.sh PACKAGES OUTPUT. Builds the benchmark from the NuGet package in that folder.
set -euo pipefail
source=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp "$source"/Bench.* "$work"
NUGET_PACKAGES=$work/installed dotnet build "$work" --configuration Release --source "$(realpath "$1")" \
  --output "$2" --verbosity quiet
