#include "tests/support/scenario.hpp"

#include <regex>
#include <sstream>

#include <fmt/ranges.h>

#include <partylog/replay/redecide.hpp>
#include <partylog/replay/verify.hpp>
#include <partylog/replay/why.hpp>

#include "engine/config/rule_text.hpp"
#include "engine/jsonl/interpreter.hpp"
#include "fuzz/as_imported.hpp"
#include "projections/receipts/receipts.hpp"
#include "replay/history/conditions.hpp"
#include "replay/narration/wording.hpp"
#include "tests/support/world.hpp"

namespace partylog::test {
namespace {

using Words = std::vector<std::string>;

std::string events_text(const Commit& commit) {
  Words words;
  for (const Event& event : commit.events) {
    words.emplace_back(name_of(event));
    if (!cause_of(event).empty()) words.back() += fmt::format(":{}", cause_of(event));
    if (event.version && &event == &commit.events.back())
      words.push_back(fmt::format("v{}", *event.version));
  }
  return words.empty() ? "" : fmt::format(" [{}]", fmt::join(words, " "));
}

class Stage {
 public:
  void take(const std::string& line) {
    if (line.starts_with(' ')) return;
    std::istringstream in{line};
    const Words words{std::istream_iterator<std::string>{in}, {}};
    done_.transcript += line + "\n";
    if (!words.empty() && !line.starts_with('#'))
      act(words.front(), {words.begin() + 1, words.end()});
  }

  Performance finish() {
    close();
    return done_;
  }

 private:
  void act(const std::string& head, const Words& rest) {
    std::string remark;
    if (head == "rules") {
      begin(rest);
    } else if (head == "pushes") {
      shows_pushes_ = true;
    } else if (head == "online" || head == "party" || head == "bans") {
      set_up(head, rest);
    } else if (head == "wait") {
      world_->wait(parse_duration(rest.at(0)));
    } else if (head == "takeover") {
      world_->reopen();
      world_->engine->record_takeover(rest.at(0));
      world_->engine->flush();
    } else if (head == "import") {
      world_->log = fuzz::as_imported(*world_->log);
      world_->reopen();
      world_->engine->flush();
    } else if (head == "ids") {
      use_up_request_ids(rest.at(0));
    } else if (head == "down") {
      world_->reopen();
      world_->now += parse_duration(rest.at(0));
      world_->run({.command = Resume{}});
    } else {
      remark = apply(head, rest);
    }
    tell_commits();
    if (!remark.empty()) print(remark);
  }

  void begin(const Words& words) {
    close();
    RuleChanges changes;
    for (const std::string& word : std::span{words}.subspan(1)) add_assignment(changes, word);
    world_ = std::make_unique<World>(with_changes(preset(words.at(0)), changes), memory_log(),
                                     eager_maintenance);
    told_ = 1;
    shows_pushes_ = false;
  }

  void close() {
    if (!world_) return;
    world_->engine->close();
    tell_commits();
    const Verification verification = verify(*world_->log);
    if (verification.damage || verification.state.digest() != world_->view().digest())
      print("THE LOG DOES NOT VERIFY");
    if (redecide(*world_->log).divergences() > 0) print("THE LOG DIVERGES");
    std::ranges::move(world_->commits, std::back_inserter(done_.commits));
  }

  void set_up(const std::string& how, const Words& players) {
    if (how == "party") world_->gather({players.begin(), players.end()});
    for (const std::string& player : how == "online" ? players : Words{})
      world_->run(player, Connect{});
    for (std::size_t ban = 0; how == "bans" && ban < limits::bans_per_party; ++ban)
      world_->run(players.at(0), Ban{std::to_string(ban)});
    told_ = world_->commits.size();
    world_->pushes.clear();
  }

  /// Leaves the log out, which would be too long for a scenario.
  void use_up_request_ids(const PlayerId& actor) const {
    const std::shared_ptr<Receipts> receipts = world_->reopen_sharing_receipts();
    Commit commit{.at = world_->now, .request = {actor}, .retry_until = world_->now + 1min};
    for (std::size_t id = 0; id < limits::requests_per_player; ++id) {
      commit.request.request_id = std::to_string(id);
      receipts->observe(commit);
    }
  }

  json::value value_of(const std::string& actor, const std::string& text) {
    if (text == "$code") return json::string{code_};
    if (text == "$match") return json::string{match_};
    if (text == "$token") return json::string{tokens_[actor]};
    boost::system::error_code failure;
    const json::value value = json::parse(text, failure);
    return failure ? json::value(text) : value;
  }

  /// Returns what the commits will not say.
  std::string apply(const std::string& head, const Words& words) {
    json::object line{{head == "ask" ? "ask" : "do", words.at(0)}};
    if (head != "ask" && head != "host") line["actor"] = head;
    for (const std::string& word : std::span{words}.subspan(1)) {
      line[word.substr(0, word.find('='))] = value_of(head, word.substr(word.find('=') + 1));
    }
    json::object answer =
        answer_json(Interpreter{*world_->engine, {utc()}}.answer({1, json::serialize(line)}));
    world_->engine->settle();
    if (const json::value* code = answer.if_contains("code")) code_ = code->as_string();
    if (answer.contains("repeated"))
      return fmt::format("repeats #{}", answer.at("position").as_int64());
    if (answer.contains("position")) return {};
    for (const char* field : {"at", "events", "fired", "pushes", "line"}) answer.erase(field);
    if (head != "ask") answer.erase("party");
    return json::serialize(answer);
  }

  void tell_commits() {
    for (const Commit& commit :
         std::span{world_->commits}.subspan(std::exchange(told_, world_->commits.size()))) {
      print(fmt::format("#{} {}{}", commit.position, to_sentence(commit, utc()),
                        events_text(commit)));
      for_each_of<MatchFormed>(commit, [&](const MatchFormed& formed) { match_ = formed.match; });
      tell_why(commit);
      tell_pushes(commit.position);
    }
    world_->pushes.clear();
  }

  void tell_why(const Commit& commit) {
    Words told;
    for_each_of<PlayerId>(commit, [&](const PlayerId& player) {
      if (player.empty() || std::ranges::count(told, player.str()) > 0) return;
      told.push_back(player.str());
      const RefusalsCounted* counted = counts_in(commit);
      for (const Explanation& setback :
           why(*world_->log, player, utc(), counted != nullptr ? counted->since : commit.at,
               commit.at)
               .setbacks) {
        if (setback.kind != Setback::waiting && setback.positions.back() == commit.position &&
            setback.cause != "left")
          print("why: " + std::regex_replace(setback.text,
                                             std::regex{R"(erased-[0-9a-f]+|\b[0-9a-f]{16}\b)"},
                                             "erased"));
      }
    });
  }

  void tell_pushes(Position position) {
    Words sent;
    for (const Push& push : world_->pushes) {
      if (push.position != position) continue;
      if (const auto* matched = push.as<push::Matched>())
        tokens_[push.to.str()] = matched->token.str();
      sent.push_back(
          fmt::format("{}>{}", json::parse(to_json(push)).at("type").as_string().c_str(), push.to));
    }
    if (shows_pushes_ && !sent.empty()) print(fmt::format("pushes: {}", fmt::join(sent, " ")));
  }

  void print(const std::string& output) { done_.transcript += "  " + output + "\n"; }

  Performance done_;
  std::unique_ptr<World> world_;
  std::size_t told_ = 0;
  bool shows_pushes_ = false;
  std::string code_;
  std::string match_;
  std::map<std::string, std::string> tokens_;
};

}  // namespace

Performance perform(std::string_view script) {
  Stage stage;
  std::istringstream in{std::string{script}};
  for (std::string line; std::getline(in, line);) stage.take(line);
  return stage.finish();
}

}  // namespace partylog::test
