#include <partylog/engine/engine.hpp>

#include "cli/output/terminal.hpp"
#include "engine/config/rule_text.hpp"
#include "engine/validation.hpp"
#include "log/json/json.hpp"
#include "log/store/opening.hpp"
#include "log/text/system_time.hpp"
#include "replay/narration/wording.hpp"
#include "replay/past/differing_rules.hpp"

namespace partylog::cli {
namespace {

Exit init(const Arguments& arguments) {
  RulesFile file =
      arguments.has("--rules") ? read_rules_file(arguments.text("--rules")) : RulesFile{};
  const std::string name =
      arguments.has("--preset") ? arguments.text("--preset") : file.preset.value_or("lobby");
  if (file.preset && preset(*file.preset) != preset(name)) {
    throw InputError(fmt::format("--preset is {}, and the rules file says {}; drop one of them",
                                 name, *file.preset));
  }
  RuleChanges changes = arguments.changes();
  changes.merge(file.changes);
  const Rules rules = with_changes(preset(name), changes);

  const Time now = system_time();
  const std::optional<Time> given = arguments.time("--at", Period{now - std::chrono::days{1}, now});
  if (given) check_not_far_ahead(*given);
  const Location location = arguments.location();
  std::shared_ptr<Log> log = open_log(location, Access::create);
  const Time at = given ? *given : log->now();
  Engine engine = Engine::open(std::move(log), {.rules = rules, .clock = [at] { return at; }});
  engine.close();

  if (arguments.json()) {
    say(json_line({{"log", to_hex(engine.cursor().log)},
                   {"position", 1},
                   {"at", to_string(at)},
                   {"rules", as_json(rules)}}));
  } else {
    const std::int64_t changed = std::ssize(differing_rules(preset(name), rules));
    say(printable(fmt::format("Started a log in {} with the {} rules{}.", to_string(location),
                              lower_case(name),
                              changed == 0 ? "" : " and " + counted(changed, "change"))));
  }
  return Exit::fine;
}

}  // namespace

Subcommand init_command() {
  return {"init",
          "Start a log",
          {{"LOG", "", "A new or empty directory, or a URL", Need::required},
           {"--preset", "NAME", "lobby (the default), casual, strict, coop or ranked"},
           {"--rules", "FILE", "A TOML file of rules that change the preset"},
           {"--set", "RULE=VALUE", "Change one rule; overrides the file", Need::repeatable},
           {"--at", "TIME", "When the log begins; by default now"}},
          "partylog init parties --preset coop --set max_size=6",
          init};
}

}  // namespace partylog::cli
