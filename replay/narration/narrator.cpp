#include "replay/narration/narrator.hpp"

#include <fmt/ranges.h>

#include "log/text/text.hpp"

namespace partylog {
namespace {

/// Whether another event in the same commit implies `event`.
bool is_implied(const Event& event, const Request& request, const std::vector<Event>& events) {
  const auto* left = event.as<Left>();
  if (left != nullptr && left->cause == Departure::party_closed) return true;
  // The ban is told of instead.
  if (const auto* kicked = event.as<Kicked>()) return kicked->banned;
  if (event.as<CodeMissed>() != nullptr) return !event.as<CodeMissed>()->by_player.blocked;
  if (const auto* ended = event.as<HandoffEnded>()) return ends_a_seat(ended->cause);
  if (is_any<Matched, EntryHeld, Released>(event)) return std::ranges::any_of(events, is_of_match);
  if (event.as<Gone>() != nullptr)
    return std::holds_alternative<Evict>(request.command) ||
           (events.size() > 1 && is_any<Disconnected, Suspended>(events.front()));
  return false;
}

std::string note_of(const Request& request) {
  return std::visit(
      []<class Kind>(const Kind& command) -> std::string {
        if constexpr (requires { command.note; }) return command.note;
        return {};
      },
      request.command);
}

std::string signature(const Request& request) {
  const std::string note = note_of(request);
  if (note.empty()) return request.origin.empty() ? "" : fmt::format(" [{}]", request.origin);
  return fmt::format(" [{}: \"{}\"]", request.origin.empty() ? "an operator" : request.origin,
                     note);
}

}  // namespace

std::string Narrator::sentence(const Commit& commit) const {
  return outcome(commit.request, commit.events, commit.refusal) + signature(commit.request);
}

std::string Narrator::outcome(const Request& request, const std::vector<Event>& events,
                              const std::optional<Refusal>& refusal) const {
  std::vector<std::string> clauses;
  if (refusal) {
    clauses.push_back(fmt::format("{}: {}", tried(request), refusal->reason));
  } else if (is_command<SetRules, TakeOver>(request.command)) {
    return fmt::format("the host decided to {}", attempt(request));
  } else if (const auto* evict = std::get_if<Evict>(&request.command)) {
    clauses.push_back(format("{} was to be erased", evict->player));
  } else if (std::holds_alternative<Redact>(request.command)) {
    clauses.emplace_back("an erasure removed text");
  } else if (events.empty()) {
    const Request told = with_names(request);
    return fmt::format("{} asked to {}, which changed nothing", sender(told), attempt(told));
  }
  std::vector<std::string> sent_home;
  for (const Event& event : events) {
    const auto* left = event.as<Left>();
    if (left != nullptr && left->cause == Departure::party_closed)
      sent_home.push_back(named(left->player).str());
    if (is_implied(event, request, events)) continue;
    clauses.push_back(clause(event));
    if (event.as<Disbanded>() == nullptr || sent_home.empty()) continue;
    if (std::holds_alternative<Disband>(request.command)) {
      clauses.back() =
          format("{} disbanded party {}", request.actor, event.party.value_or(PartyId{}));
    }
    clauses.back() += ", with " + listed(std::exchange(sent_home, {})) + " in it";
  }
  return fmt::to_string(fmt::join(clauses, "; "));
}

std::string Narrator::tried(const Request& request) const {
  const Request told = with_names(request);
  return fmt::format("{} tried to {}", sender(told), attempt(told));
}

std::string Narrator::time(Time time) const {
  const auto shares = [&](const char* part) {
    return zone_.format(time, part) == zone_.format(today_, part);
  };
  if (!shares("%F")) return zone_.format(time, "%F %T");
  // When the clocks go back, a time of day comes twice.
  return zone_.format(time, shares("%z") ? "%T" : "%T %Z");
}

std::string Narrator::when(const Commit& commit) const {
  std::string origin = is_for_player() ? "" : commit.request.origin;
  if (origin.empty() && !is_for_player() && sender_of(commit.request.command) == Sender::admin)
    origin = "an operator";
  return fmt::format("at {} (#{}{}{})", time(commit.at), commit.position,
                     origin.empty() ? "" : ", ", origin);
}

std::string Narrator::by_operator(const Commit& commit) const {
  const std::string origin = is_for_player() ? "" : commit.request.origin;
  const std::string note = is_for_player() ? "" : note_of(commit.request);
  return fmt::format("by an operator{} at {} (#{}){}",
                     origin.empty() ? "" : fmt::format(" ({})", origin), time(commit.at),
                     commit.position,
                     note.empty() ? "" : fmt::format(", with the note \"{}\"", note));
}

PlayerId Narrator::named(const PlayerId& player) const {
  const std::string name = names_ ? names_(player) : "";
  return name.empty() || search_form(name) == search_form(player)
             ? player
             : fmt::format("{} ({})", player, name);
}

std::string sender(const Request& request) {
  return request.actor.empty() ? "the host" : request.actor.str();
}

}  // namespace partylog
