#include "server/writer/policy.hpp"

#include <fmt/format.h>

#include "engine/validation.hpp"
#include "log/json/json_reader.hpp"
#include "log/requirements.hpp"
#include "server/limits.hpp"
#include "server/net/addresses.hpp"
#include "server/net/files.hpp"

namespace partylog::server {
namespace {

/// Each pair once.
std::vector<PlayerPair> pairs_in(const PolicyQuery& query) {
  std::vector<PlayerPair> pairs = query.vetoes;
  for (const std::optional<PlayerPair>& pair : {query.friends, query.attitude}) {
    if (pair && std::ranges::count(pairs, *pair) == 0) pairs.push_back(*pair);
  }
  return pairs;
}

std::string question_for(const PolicyQuery& query, const std::vector<PlayerPair>& pairs) {
  return object_text([&](JsonWriter& out) {
    out.key("command").raw(json_line(query.command));
    out.key("players").value(query.players);
    out.key("pairs").array(pairs, [&](const PlayerPair& pair) {
      out.object([&] {
        out.key("from").value(pair.from);
        out.key("to").value(pair.to);
      });
    });
    out.key("needs_profiles").value(query.needs_profiles);
  });
}

/// Takes from what is `given` about each pair only what the decision asks about that pair.
void read_pairs(const json::value& given, const std::vector<PlayerPair>& pairs,
                PolicyAnswer& answer) {
  require(given.is_array() && given.get_array().size() == pairs.size(),
          "'pairs' must list an object for each pair of the question, of which there are {}",
          pairs.size());
  PolicyQuery& query = answer.about;
  Facts& facts = answer.facts;
  for (std::size_t index = 0; index < pairs.size(); ++index) {
    JsonReader reader{given.get_array()[index]};
    Facts own;
    reader.take("veto", own.veto);
    reader.take("friends", own.friends);
    reader.take("attitude", own.attitude);
    // A misspelt field may have been meant as a block.
    reader.finish();
    if (query.screening) {
      query.screening->is_blocked[query.players.at(1 + index / 2)] |= own.veto.value_or(false);
    } else if (index < query.vetoes.size()) {
      facts.veto = facts.veto.value_or(false) || own.veto.value_or(false);
    }
    if (pairs[index] == query.friends) facts.friends = own.friends;
    if (pairs[index] == query.attitude) facts.attitude = own.attitude;
  }
}

/// Throws `InputError` for any flaw.
void read_answer(std::string_view body, const std::vector<PlayerPair>& pairs,
                 PolicyAnswer& answer) {
  json::value fields = parse_json(trimmed(without_byte_order_mark(body)), limits::json_depth);
  require(fields.is_object(), "the answer is not a JSON object");
  const json::value given = std::move(fields.get_object()["pairs"]);
  fields.get_object().erase("pairs");
  JsonReader reader{fields};
  Facts& facts = answer.facts;
  reader.take("forbidden", facts.forbidden);
  reader.take("message", answer.message);
  reader.take("profiles", facts.profiles);
  reader.finish();
  answer.message = cut_short(answer.message, limits::policy_message_bytes);
  for (const Profile& profile : facts.profiles) validate(profile);
  if (!pairs.empty() && !facts.forbidden.value_or(false)) read_pairs(given, pairs, answer);
}

/// Those that refuse the command.
Facts facts_without_answer(const PolicyQuery& query, bool has_pairs) {
  if ((has_pairs && !query.screening) || query.needs_profiles)
    return {.veto = true, .unanswered = true};
  return {.forbidden = true, .unanswered = true};
}

}  // namespace

Policy::Policy(Client& client, const Config& config)
    : client_(client),
      config_(config),
      url_(naming("--policy-url", [&] { return checked_url(config.policy_url); })) {
  if (!config.policy_certificates.empty())
    naming("--policy-ca", [&] { return file_start(config.policy_certificates, 1); });
}

Task<PolicyAnswer> Policy::ask(PolicyQuery query) {
  PolicyAnswer answer{std::move(query)};
  const std::vector<PlayerPair> pairs = pairs_in(answer.about);
  Client::Request question{.url = url_,
                           .body = question_for(answer.about, pairs),
                           .timeout = config_.policy_timeout,
                           .certificates = config_.policy_certificates,
                           .may_repeat = true,
                           .bearer = config_.keys.policy.str()};
  const Steady::time_point began = Steady::now();
  Client::Outcome outcome = co_await client_.send(std::move(question));
  times_.add(Steady::now() - began);
  try {
    read_answer(std::move(outcome).body(), pairs, answer);
  } catch (const InputError& error) {
    note_failure(error.what());
    answer.facts = facts_without_answer(answer.about, !pairs.empty());
    answer.message.clear();
  }
  co_return answer;
}

void Policy::note_failure(std::string_view cause) {
  constexpr std::chrono::seconds between_reports{10};
  ++failures_;
  if (Steady::now() < next_report_) return;
  next_report_ = Steady::now() + between_reports;
  config_.report(fmt::format(
      "The policy service failed ({}). Commands that need its answer are refused.", cause));
}

}  // namespace partylog::server
