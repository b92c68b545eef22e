#!/usr/bin/env bash
# Usage: run.sh PACKAGES. Runs the sample and the tests from the NuGet package in that folder, away
# from the checkout.
set -euo pipefail
packages=$(realpath "$1")
checkout=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export NUGET_PACKAGES=$work/installed
cp -r "$checkout"/engine/bindings/{sample,Directory.Build.props} "$checkout/tests/csharp" "$work"

(cd "$work/sample" && dotnet restore --source "$packages" && dotnet run --no-restore) | tee "$work/played"
for line in 'alice invites bob' 'NotLeader' 'same party: True' 'carol goes to game.example' 'carol tried to'; do
  grep -q "$line" "$work/played"
done
cd "$work/csharp"
dotnet restore --source "$packages"
dotnet run --no-restore
