#!/usr/bin/env bash
# Usage: pack.sh OUTPUT GENERATOR. Makes the C++ client's source package in OUTPUT, as a folder and as
# a tarball.
set -euo pipefail
source=$(cd "$(dirname "$0")" && pwd)
name=partylog-client-cpp
package=$1/$name

rm -rf "$package"
mkdir -p "$package"
cp -r "$source"/{CMakeLists.txt,include,src,example} "$package"
"$2" cpp-types >"$package/include/partylog/client/types.hpp"
"$2" cpp-fields >"$package/src/fields.inc"
tar -czf "$package.tar.gz" -C "$1" "$name"
