# Installs Debian packages for ./dev, which sources this. It never removes one.

oldest_boost=1.81
conda_advice='conda-forge has all that the libraries and the program need, and takes no root: see
"Install and link" in docs/embedding.md.'

stop() {
  printf '%s\n' "$@" "$conda_advice" >&2
  exit 1
}

is_installed() { dpkg-query -W -f '${Status}\n' "$@" 2>/dev/null | grep 'ok installed' >/dev/null; }

candidate_of() { LC_ALL=C apt-cache policy "$1" | sed -n 's/^ *Candidate: \([0-9].*\)/\1/p'; }

# Whether the machine has PACKAGE, or another that does its job.
has() {
  case $1 in
    boost-*) is_installed "lib${1}1.[89]*-dev" ;;
    chromium | chromium-sandbox) command -v chromium chromium-browser >/dev/null ;;
    npm) command -v npm >/dev/null ;;
    libcurl4-openssl-dev) is_installed 'libcurl4-*-dev' ;;
    *) is_installed "$1" ;;
  esac
}

# Prints what follows `libboost-json` in the name of its package. The headers of two Boost releases
# cannot be installed together, so it is the one that is here, or else the distribution's default.
boost_suffix() {
  local release default offered=()
  for release in $(apt-cache pkgnames libboost-json1. | sed -n 's/^libboost-json\(.*\)-dev$/\1/p' | sort -V); do
    dpkg --compare-versions "$release" ge $oldest_boost && offered+=("$release")
  done
  for release in "${offered[@]}"; do
    is_installed "libboost$release-dev" && echo "$release-dev" && return
  done
  default=$(candidate_of libboost-json-dev)
  if [[ $default ]] && dpkg --compare-versions "$default" ge $oldest_boost; then
    echo -dev
  elif ((${#offered[@]})); then
    echo "${offered[-1]}-dev"
  else
    stop "This distribution is too old: partylog needs Boost $oldest_boost or later, and it has none."
  fi
}

# need PACKAGE...: installs those that are missing. `boost-NAME` is that library of Boost.
need() {
  if ! command -v apt-get >/dev/null; then
    echo "There is no apt-get here: make sure that the equivalents of these are installed: $*" >&2
    return
  fi
  local missing=() package
  for package in "$@"; do has "$package" || missing+=("$package"); done
  ((${#missing[@]})) || return 0

  local as_root=(env DEBIAN_FRONTEND=noninteractive)
  ((EUID == 0)) || as_root=(sudo "${as_root[@]}")
  echo "Missing: ${missing[*]}. Running apt-get update." >&2
  "${as_root[@]}" apt-get -qq update >&2

  if [[ ${missing[*]} == *boost-* ]]; then
    local suffix index
    suffix=$(boost_suffix) || exit
    for index in "${!missing[@]}"; do
      [[ ${missing[index]} != boost-* ]] || missing[index]=lib${missing[index]}$suffix
    done
  fi
  local unknown=()
  for package in "${missing[@]}"; do [[ $(candidate_of "$package") ]] || unknown+=("$package"); done
  ((${#unknown[@]} == 0)) || stop "This distribution does not offer ${unknown[*]}."

  local install=(install --no-install-recommends "${missing[@]}") plan removed
  plan=$(LC_ALL=C apt-get --simulate "${install[@]}" 2>&1) || stop "$plan"
  removed=$(sed -n 's/^Remv \([^ ]*\).*/\1/p' <<<"$plan" | paste -s -d ' ')
  [[ -z $removed ]] || stop "Installing ${missing[*]} would remove these packages:" "$removed" \
    "Nothing was changed. Remove them yourself if you can do without them, or build in a container."

  # apt-get shows what it will do, and at a terminal it asks first.
  [[ -t 0 ]] || install+=(--yes --quiet)
  "${as_root[@]}" apt-get "${install[@]}" --no-remove >&2
}
