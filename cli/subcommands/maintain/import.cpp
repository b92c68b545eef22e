#include "cli/copying.hpp"

namespace partylog::cli {
namespace {

Exit import_lines(const Arguments& arguments) {
  const Ending ending = arguments.has("--partial") ? Ending::partial : Ending::exact;
  say_copy(arguments, "LOG", import_log(arguments.text("FILE"), arguments.location(), ending));
  return Exit::fine;
}

}  // namespace

Subcommand import_command() {
  return {"import",
          "Make a log from an export",
          {{"LOG", "", "A new or empty directory, or a URL", Need::required},
           {"FILE", "", "By default standard input"},
           {"--partial", "", "Take an export that was cut short or edited"}},
          "zcat parties.jsonl.gz | partylog import parties",
          import_lines};
}

}  // namespace partylog::cli
