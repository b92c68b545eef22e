#!/usr/bin/env bash
# Usage: run.sh PACKAGES SCRIPT...
# Installs the three clients from their packages, away from the checkout, builds a driver on each, and
# runs the scripts of this folder. `partylog` and `dotnet` must be on the path.
set -euo pipefail
packages=$(realpath "$1")
tests=$(cd "$(dirname "$0")" && pwd)
manual=$tests/../../docs/clients.md
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp -r "$tests"/{js,csharp,cpp} "$work"
export NUGET_PACKAGES=$work/installed PARTYLOG_DRIVERS=$work NODE_PATH=/usr/share/nodejs

# The manual's first block in that language.
shown() { sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/{/^\`\`\`\$/q;/^\`\`\`/!p}" "$manual"; }

tar -xzf "$packages/partylog-client-cpp.tar.gz" -C "$work/cpp"
[[ $(shown cpp) && $(sed 's/^  //' "$work"/cpp/*/example/main.cpp) == *"$(shown cpp)"* ]] ||
  { echo "The manual's C++ is no part of the example." >&2 && exit 1; }
cmake -S "$work/cpp" -B "$work/cpp/build" -G Ninja --log-level=WARNING
cmake --build "$work/cpp/build" --parallel 2

npm install --offline --no-audit --no-fund --prefix "$work/js" "$packages"/partylog-client-[0-9]*.tgz
cp -rL /usr/share/nodejs/ws "$work/js/node_modules"
{
  echo "globalThis.WebSocket ??= (await import('ws')).default;"
  echo 'const {URL: url, TOKEN} = process.env, freshToken = async () => TOKEN, draw = () => {};'
  shown js
  echo 'client.close();'
} >"$work/js/manual.mjs"

mkdir "$work/manual"
cp "$work/csharp/Driver.csproj" "$work/manual/Manual.csproj"
{
  shown csharp | grep '^using'
  echo 'string url = Environment.GetEnvironmentVariable("URL")!;'
  echo 'Task<string> FreshToken() => Task.FromResult(Environment.GetEnvironmentVariable("TOKEN")!);'
  echo 'void Draw(params object?[] state) { }'
  shown csharp | grep -v '^using'
  echo 'for (var played = Play(); !played.IsCompleted; Thread.Sleep(5)) Update();'
} >"$work/manual/Manual.cs"
for project in csharp manual; do
  dotnet build "$work/$project" --source "$packages" --configuration Release --output "$work/$project/out" --verbosity quiet
done
unity=$packages/com.partylog.client
[[ $(find "$unity" -mindepth 1 ! -name '*.meta' -printf '%p.meta\n' | sort) == "$(find "$unity" -name '*.meta' | sort)" ]]

for script in "${@:2}"; do node "$tests/$script"; done
