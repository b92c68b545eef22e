#include "tests/support/catch.hpp"
#include "tests/support/shell.hpp"

namespace partylog::test {

TEST_CASE("each shell completes a subcommand and an option") {
  const Shell shell;
  const Ran bash = shell(R"sh(
      source <(partylog generate bash)
      offer() { COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)); _partylog partylog "${!#}" || true; echo "${COMPREPLY[*]}"; }
      offer partylog hi; offer partylog why log --pl; offer partylog report --out; offer partylog why l)sh");
  CHECK(bash.out == "history\n--player\n--output\n\n");

  const Ran fish = shell(R"sh(
      partylog generate fish > partylog.fish
      HOME=$PWD fish -c 'source partylog.fish; complete -C "partylog hi"; complete -C "partylog why log --ar"')sh");
  CHECK_THAT(fish.out, mentions("history\t") && mentions("--around\tThe ten minutes"));
  CHECK(fish.err.empty());

  // Zsh completes only at a terminal.
  const Ran zsh = shell(R"sh(
      partylog generate zsh > _partylog
      zsh -f -c '
        zmodload zsh/zpty; zpty z zsh -f -i
        zpty -w z "fpath=(\$PWD \$fpath); autoload compinit; compinit -u -D; partylog() { echo \$@ > typed; exit }"
        zpty -w z "$(printf "partylog hist\t--aro\t9")"
        while zpty -r z line; do :; done'
      cat typed)sh");
  CHECK(zsh.out == "history --around=9\n");
}

TEST_CASE("the manual page has every subcommand's options, and no fault") {
  const Ran ran = Shell{}("partylog generate man | MANWIDTH=200 man --warnings -l -");
  CHECK_THAT(ran.out, mentions("--around TIME") && mentions("'15m ago'") && mentions("salvage"));
  CHECK(ran.err.empty());
}

}  // namespace partylog::test
