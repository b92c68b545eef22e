#include "server/writer/policy.hpp"

#include <fmt/format.h>

#include "engine/validation.hpp"
#include "log/json/json_reader.hpp"
#include "server/limits.hpp"
#include "server/net/addresses.hpp"
#include "server/net/files.hpp"

namespace partylog::server {
namespace {

/// Throws `InputError` for any flaw in the answer, but first takes the valid facts, so that a
/// mistake in another field cannot lose a veto.
void read_facts(std::string_view body, Facts& facts) {
  const json::value answer = parse_json(trimmed(without_byte_order_mark(body)), limits::json_depth);
  const TimeZone zone = TimeZone::local();
  JsonReader reader{answer, zone};
  std::string flaw;
  const auto take = [&](std::string_view name, auto& fact) {
    try {
      reader.take(name, fact);
    } catch (const InputError& error) {
      fact.reset();
      flaw = error.what();
    }
  };
  take("veto", facts.veto);
  take("friends", facts.friends);
  take("attitude", facts.attitude);
  take("forbidden", facts.forbidden);
  if (!flaw.empty()) throw InputError(flaw);
  if (!facts.veto && !facts.friends && !facts.attitude && !facts.forbidden) reader.finish();
}

/// Throws `InputError`.
std::vector<Profile> read_profiles(std::string_view body) {
  const json::value answer = parse_json(trimmed(without_byte_order_mark(body)), limits::json_depth);
  auto profiles = JsonReader{answer, TimeZone::local()}.require<std::vector<Profile>>("profiles");
  for (const Profile& profile : profiles) validate(profile);
  return profiles;
}

/// Each pair once, in the order in which a decision needs the answers.
std::vector<PlayerPair> pairs_in(const PolicyQuery& query) {
  std::vector<PlayerPair> pairs = query.vetoes;
  if (query.friends) {
    std::erase(pairs, *query.friends);
    pairs.insert(pairs.begin(), *query.friends);
  }
  if (query.attitude && std::ranges::count(pairs, *query.attitude) == 0)
    pairs.push_back(*query.attitude);
  return pairs;
}

/// Takes from what was `given` about `pair` only what the decision asks about that pair. Returns
/// whether that settles the decision.
bool take_facts(const PlayerPair& pair, const Facts& given, bool has_failed, PolicyAnswer& answer) {
  const PolicyQuery& query = answer.about;
  Facts& facts = answer.facts;
  facts.forbidden = given.forbidden;
  if (pair == query.friends) facts.friends = given.friends;
  if (pair == query.attitude) facts.attitude = given.attitude;
  if (std::ranges::count(query.vetoes, pair) > 0) facts.veto = given.veto;
  // What could not be read may have been a block.
  const bool is_refused = given.veto.value_or(false) || given.forbidden.value_or(false);
  if (has_failed && !is_refused) facts.veto = facts.unanswered = true;
  return facts.veto.value_or(false) || facts.forbidden.value_or(false) ||
         (query.friends && !facts.friends.value_or(false));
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
  PolicyAnswer answer{std::move(query), {}};
  if (!answer.about.profiles.empty()) {
    Client::Request question =
        request_for(json::object{{"profiles", as_json(answer.about.profiles)}});
    Client::Outcome outcome = co_await client_.send(std::move(question));
    try {
      answer.facts.profiles = read_profiles(std::move(outcome).body());
    } catch (const InputError& error) {
      note_failure(error.what());
      answer.facts.unanswered = true;
    }
  }
  const std::vector<PlayerPair> pairs = pairs_in(answer.about);
  for (const PlayerPair& pair : pairs) {
    Client::Request question = request_for({{"from", pair.from.str()}, {"to", pair.to.str()}});
    Client::Outcome outcome = co_await client_.send(std::move(question));
    Facts given;
    bool has_failed = false;
    try {
      read_facts(std::move(outcome).body(), given);
    } catch (const InputError& error) {
      note_failure(error.what());
      has_failed = true;
    }
    if (take_facts(pair, given, has_failed, answer)) break;
  }
  co_return answer;
}

Client::Request Policy::request_for(const json::value& question) const {
  return {.url = url_,
          .body = json_line(question),
          .timeout = config_.policy_timeout,
          .certificates = config_.policy_certificates,
          .may_repeat = true};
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
