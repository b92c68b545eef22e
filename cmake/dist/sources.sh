#!/usr/bin/env bash
# Usage: sources.sh DIRECTORY PACKAGE... Unpacks the distribution's source of each, with its patches.
# It has a source list of its own, and changes nothing of the machine's.
set -euo pipefail
mkdir -p "$1"/apt/lists/partial
cd "$1"
private=(-o "Dir::Etc::SourceList=$PWD/apt/sources.list" -o Dir::Etc::SourceParts=-
  -o "Dir::State::Lists=$PWD/apt/lists" -o Dir::Cache::pkgcache= -o Dir::Cache::srcpkgcache=
  -o APT::Sandbox::User="$(id -un)")

# A mirror can lack the source of an update. The notices then name the older version that was used.
fetch() {
  local version
  for version in $(apt-cache "${private[@]}" showsrc --only-source "$1" | sed -n 's/^Version: //p' | sort -ruV); do
    rm -rf apt/download
    mkdir apt/download
    if (cd apt/download && apt-get -qq "${private[@]}" source --only-source "$1=$version" >/dev/null); then
      mv apt/download/*/ "$1"
      return
    fi
    echo "WARNING: the source of $1 $version cannot be fetched. An older one may lack security fixes." >&2
  done
  return 1
}

for package in "${@:2}"; do
  [[ ! -d $package ]] || continue
  if [[ ! ${is_updated-} ]]; then
    # The archives that the machine takes its own packages from.
    # shellcheck disable=SC2016
    apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' 'Created-By: Packages' \
      "Origin: $(. /etc/os-release && echo "${NAME%% *}")" | sort -u >apt/sources.list
    apt-get -qq "${private[@]}" update
    is_updated=yes
  fi
  fetch "$package"
done
