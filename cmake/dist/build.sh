#!/usr/bin/env bash
# Usage: build.sh TARGET. Builds build/dist/TARGET, for a toolchain file in this folder.
set -euo pipefail
cd "$(dirname "$0")/../.."
target=$1
sources=$PWD/build/dist-work/sources
work=build/dist-work/$target
out=build/dist/$target

built=(abseil capnproto fmtlib libzstd openssl rocksdb utf8proc)
installed=(libcli11-dev libtomlplusplus-dev "$(dpkg-query -S /usr/include/boost/json.hpp | cut -d: -f1)")
case $target in
  linux-x64) built+=(curl) installed+=(libstdc++6) tools=x86_64-linux-gnu ;;
  linux-arm64) installed+=(libstdc++6) tools=aarch64-linux-gnu ;;
  win-x64) installed+=(gcc-mingw-w64-base mingw-w64-common tzdata unicode-cldr-core) tools=x86_64-w64-mingw32 ;;
esac

cmake/dist/sources.sh "$sources" "${built[@]}"
cmake -S cmake/dist -B "$work" -G Ninja --toolchain "$PWD/cmake/dist/$target.cmake" \
  -DSOURCES="$sources" -DTARGET_NAME="$target" --log-level=WARNING -Wno-dev
cmake --build "$work" --parallel "$(nproc)" --target partylog partylog_c

rm -rf "$out"
mkdir -p "$out/licenses"
cp engine/include/partylog/partylog.h "$out"
if [[ $target == win-* ]]; then
  binaries=(partylog.exe engine/partylog.dll)
  cp "$work/partylog/engine/partylog.lib" "$out"
else
  binaries=(partylog engine/libpartylog.so)
  # The name that a program asks for, once it is linked.
  ln -s libpartylog.so "$out/libpartylog.so.0"
fi
for binary in "${binaries[@]}"; do "$tools-strip" -o "$out/${binary#*/}" "$work/partylog/$binary"; done

for package in "${built[@]}"; do
  version=$(dpkg-parsechangelog -l "$sources/$package/debian/changelog" -S Version)
  cp "$sources/$package/debian/copyright" "$out/licenses/$package-${version#*:}.txt"
done
for package in "${installed[@]}"; do cp "/usr/share/doc/$package/copyright" "$out/licenses/$package.txt"; done
# Those notices refer to it. It is also the one of RocksDB's two licences that applies here.
cp /usr/share/common-licenses/Apache-2.0 "$out/licenses/Apache-2.0.txt"
