#include <partylog/replay/verify.hpp>

#include "cli/output/terminal.hpp"
#include "log/json/json.hpp"
#include "replay/narration/wording.hpp"

namespace partylog::cli {
namespace {

Exit verify_log(const Arguments& arguments) {
  const auto [state, damage, notes] = verify(arguments.log(), ProgressBar{"Verifying"}.progress());
  const Position position = state.cursor().position;
  if (arguments.json()) {
    json::object answer =
        damage ? json::object{{"ok", false},
                              {"position", number(damage->position())},
                              {"message", damage->what()}}
               : json::object{
                     {"ok", true}, {"position", number(position)}, {"digest", state.digest()}};
    if (!notes.empty()) answer["notes"] = as_json(notes);
    say(json_line(answer));
    return damage ? Exit::finding : Exit::fine;
  }
  if (!damage)
    say(toned(Tone::good, fmt::format("The log is sound up to its end, position {}. Digest {}",
                                      position, state.digest())));
  for (const std::string& note : notes) say(note);
  return report_damage(damage);
}

}  // namespace

Subcommand verify_command() {
  return {"verify",
          "Check positions, the hash chain, invariants, snapshots and the index",
          {log_parameter},
          "partylog verify parties",
          verify_log};
}

}  // namespace partylog::cli
