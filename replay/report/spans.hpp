#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include <partylog/log/ids.hpp>
#include <partylog/log/time.hpp>

#include "log/describe/reflect.hpp"

namespace partylog {

/// In the order in which they are drawn, each over those before it.
enum class Condition : std::uint8_t { member, leader, offline, queued };
PARTYLOG_DESCRIBE_ENUM(Condition, member, leader, offline, queued)

struct Span {
  Condition condition{};
  /// Set only for `member` and `leader`.
  PartyId party{};
  Time from{};
  Time to{};
};

/// A player's conditions at one moment.
struct Standing {
  std::optional<PartyId> party{};
  bool is_leader = false;
  bool is_offline = false;
  bool is_queued = false;
};

/// Turns samples of one player's standing into spans.
class SpanBuilder {
 public:
  /// Times must never decrease.
  void sample(const Standing& standing, Time at);
  /// Ends the open spans, and gives all by condition and time.
  std::vector<Span> finish(Time at);

 private:
  void follow(Condition condition, std::optional<PartyId> holds_in, Time at);

  std::vector<Span> spans_;
  std::array<std::optional<Span>, enum_names<Condition>.size()> open_;
};

}  // namespace partylog
