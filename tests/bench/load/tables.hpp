#pragma once

#include <array>
#include <chrono>
#include <iostream>
#include <string>

#include <fmt/format.h>

#include <partylog/log/commands.hpp>

namespace partylog::bench {

/// It has the form of a UUID.
inline std::string uuid_of(std::uint64_t number) {
  constexpr std::uint64_t scatter = 0x9E37'79B9'7F4A'7C15;
  const std::uint64_t high = (number + 1) * scatter;
  const std::uint64_t low = (high ^ high >> 29U) * scatter;
  return fmt::format("{:08x}-{:04x}-{:04x}-{:04x}-{:012x}", high >> 32U, high >> 16U & 0xFFFFU,
                     high & 0xFFFFU, low >> 48U, low & 0xFFFF'FFFF'FFFFU);
}

/// Four players who gather and part under the `casual` rules, again and again, one command at a
/// time.
class Table {
 public:
  static constexpr std::size_t seats = 4;

  struct Move {
    /// The number of a player.
    std::size_t actor;
    std::string_view word;
    /// Empty if the command names nobody.
    std::string other;
    std::string request_id;

    std::string line() const {
      const std::string named =
          other.empty() ? ""
                        : fmt::format(R"("{}":"{}",)", word == "accept" ? "from" : "target", other);
      return fmt::format(R"({{"do":"{}",{}"request_id":"{}","tag":1}})", word, named, request_id);
    }

    Command command() const {
      if (word == "invite") return Invite{other};
      if (word == "accept") return Accept{.from = other};
      return word == "promote" ? Command{Promote{other}} : Leave{};
    }
  };

  explicit Table(std::size_t number) : first_(number * seats) {}

  Move next() {
    struct Step {
      std::size_t actor;
      std::string_view word;
      std::size_t other = seats;
    };
    static constexpr auto steps = std::to_array<Step>({{0, "invite", 1},
                                                       {1, "accept", 0},
                                                       {0, "invite", 2},
                                                       {2, "accept", 0},
                                                       {0, "invite", 3},
                                                       {3, "accept", 0},
                                                       {0, "promote", 1},
                                                       {3, "leave"},
                                                       {2, "leave"},
                                                       {1, "leave"}});
    const auto [actor, word, other] = steps[moves_++ % steps.size()];
    return {first_ + actor, word, other < seats ? uuid_of(first_ + other) : "",
            uuid_of((first_ << 32U) + moves_)};
  }

 private:
  std::size_t first_;
  std::size_t moves_ = 0;
};

/// Prints a line, by which the script that runs the load knows when to read its meters.
inline void announce(std::string_view phase, std::size_t count) {
  const std::chrono::duration<double> seconds = std::chrono::steady_clock::now().time_since_epoch();
  std::cout << fmt::format(R"({{"phase":"{}","count":{},"seconds":{}}})", phase, count,
                           seconds.count())
            << '\n'
            << std::flush;
}

struct Load {
  /// `HOST:PORT`, or a directory for `play_embedded`.
  std::string address;
  std::size_t players;
  std::size_t commands;
};

/// How many tables have a command under way.
inline constexpr std::size_t in_flight = 256;

void play_embedded(const Load& load);
void play_on_sockets(const Load& load);
/// Each player connects as many times as there are commands for each, all at once.
void storm(const Load& load);
/// Through links that stand in for edges and their sockets. Then every player connects anew.
void play_through_edges(const Load& load, const std::string& owner);

}  // namespace partylog::bench
