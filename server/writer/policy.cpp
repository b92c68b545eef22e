#include "server/writer/policy.hpp"

#include <fstream>

#include <fmt/format.h>

#include "server/limits.hpp"
#include "server/net/addresses.hpp"

namespace partylog::server {
namespace {

/// Throws `InputError` for any flaw in the answer, but first takes the valid facts, so that a
/// mistake in another field cannot lose a veto.
void read_facts(const Client::Outcome& outcome, Facts& facts) {
  if (!outcome.reply) throw InputError(outcome.failure);
  if (outcome.reply->status != Status::ok)
    throw InputError(fmt::format("it answered {}", static_cast<int>(outcome.reply->status)));
  const json::value answer =
      parse_json(trimmed(without_byte_order_mark(outcome.reply->body)), limits::json_depth);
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

}  // namespace

Policy::Policy(Client& client, const Config& config)
    : client_(client),
      config_(config),
      url_(naming("--policy-url", [&] { return checked_url(config.policy_url); })) {
  const std::string& file = config.policy_certificates;
  if (!file.empty() && !std::ifstream{file}) {
    throw InputError(fmt::format("--policy-ca: cannot read {}: {}", quoted_input(file),
                                 std::generic_category().message(errno)));
  }
}

Task<std::optional<PolicyAnswer>> Policy::ask(PlayerId actor, PolicyQuery query) {
  if (open_questions_[actor] == limits::policy_questions_per_player) co_return std::nullopt;
  PolicyAnswer answer{std::move(query), {}};
  ++open_questions_[actor];
  for (const PlayerPair& pair : answer.about.pairs) {
    Client::Post question{.url = url_,
                          .body = json_line({{"from", pair.from.str()}, {"to", pair.to.str()}}),
                          .timeout = config_.policy_timeout,
                          .certificates = config_.policy_certificates,
                          .may_repeat = true};
    const Client::Outcome outcome = co_await client_.post(std::move(question));
    Facts& facts = answer.facts = {};
    try {
      read_facts(outcome, facts);
    } catch (const InputError& error) {
      note_failure(error.what());
      if (answer.about.needs_answers && !facts.veto) facts = {.veto = true, .unanswered = true};
    }
    if (facts.veto.value_or(false) || facts.forbidden.value_or(false)) break;
  }
  if (--open_questions_[actor] == 0) open_questions_.erase(actor);
  co_return answer;
}

void Policy::note_failure(std::string_view cause) {
  constexpr std::chrono::seconds between_reports{10};
  ++failures_;
  if (Steady::now() < next_report_) return;
  next_report_ = Steady::now() + between_reports;
  config_.report(
      fmt::format("The policy service failed ({}). Unless it says so, nobody is blocked or a "
                  "friend. Under check_on_entry, nobody can join a party.",
                  cause));
}

}  // namespace partylog::server
