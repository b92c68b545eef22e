#!/usr/bin/env bash
# Usage: pack.sh OUTPUT GENERATOR client
#        pack.sh OUTPUT GENERATOR RUNTIME=LIBRARY...
# Makes the NuGet package and the folder for Unity in OUTPUT, of the network client or else of the
# engine. `dotnet` must be on the path.
set -euo pipefail
source=$(cd "$(dirname "$0")" && pwd)
version=$(sed -n 's/^project(partylog VERSION \([0-9.]*\).*/\1/p' "$source/../../CMakeLists.txt")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp "$source"/wire/* "$source/Directory.Build.props" "$work"

if [[ $3 == client ]]; then
  name=com.partylog.client assembly=Partylog.Client
  "$2" csharp-client >"$work/Generated.cs"
  # One project may have both packages, so each has the types that they share in its own namespace.
  sed -i 's/^namespace Partylog/&.Client/' "$work"/*.cs
  cp "$source"/../../server/client/csharp/* "$work"
else
  name=com.partylog.engine assembly=Partylog.Managed
  "$2" csharp >"$work/Generated.cs"
  cp "$source"/csharp/* "$work"
fi
unity=$1/$name
rm -rf "$unity"
mkdir -p "$unity/Runtime"
for native in "${@:3}"; do
  [[ $native != client ]] || continue
  install -D "${native#*=}" -t "$work/runtimes/${native%%=*}/native"
  install -D "${native#*=}" -t "$unity/Runtime/Plugins/x86_64"
  notices=$(dirname "${native#*=}")/licenses
  [[ ! -d $notices ]] || { cp -r "$notices" "$work" && cp -rT "$notices" "$unity/licenses~"; }
done
NUGET_PACKAGES=$work/obj/installed dotnet pack "$work" --source "$work" --output "$1" --verbosity quiet -p:Version="$version"

cp "$work"/bin/Release/*/"$assembly".{dll,xml} "$unity/Runtime"
cat >"$unity/package.json" <<END
{
  "name": "$name",
  "version": "$version",
  "displayName": "$(sed -n 's/.*<PackageId>\(.*\)<.*/\1/p' "$work"/*.csproj)",
  "description": "$(sed -n 's/.*<Description>\(.*\)<.*/\1/p' "$work"/*.csproj)",
  "unity": "2021.3",
  "dependencies": {"com.unity.nuget.newtonsoft-json": "3.2.1"}
}
END

# Unity ignores a file of a read-only package that has no .meta. It knows the file by the guid, which
# must therefore be the same in each release. It skips folders that end in a tilde.
find "$unity" -mindepth 1 -name '*~' -prune -o ! -name '*.meta' -printf '%P\n' | while read -r path; do
  guid=$(md5sum <<<"$name/$path")
  printf 'fileFormatVersion: 2\nguid: %s\n' "${guid%% *}" >"$unity/$path.meta"
  [[ ! -d $unity/$path ]] || echo 'folderAsset: yes' >>"$unity/$path.meta"
done
