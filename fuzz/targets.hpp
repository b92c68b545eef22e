#pragma once

#include <array>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>

#include <partylog/log/log.hpp>

// Each target takes any bytes. It returns if they are accepted or refused as the contracts say,
// and crashes or throws if not.
namespace partylog::fuzz {

void frame(std::string_view bytes);
/// A block of commits, which are given a sound chain and then read in every way.
void commits(std::string_view bytes);
/// The messages inside a snapshot's compression.
void snapshot(std::string_view bytes);
void lines(std::string_view text);
void rules(std::string_view text);
void times(std::string_view text);
/// A test case, which is run and then updated.
void cases(std::string_view text);
/// Rules and commands, against the invariants.
void commands(std::string_view bytes);
/// Frames of the RPC protocol, and the requests in them.
void rpc(std::string_view bytes);
/// Lines of the native API. The first byte of each picks the player.
void native(std::string_view text);
/// A player's token, or its three parts on a line each.
void token(std::string_view text);
/// A query of the matcher.
void query(std::string_view text);

struct Played {
  std::shared_ptr<Log> log;
  std::string live_digest;
};

/// What `commands` examines.
Played play_commands(std::string_view bytes);

struct Target {
  /// Also that of its folder in the corpus.
  std::string_view name;
  void (*run)(std::string_view);
};

inline constexpr auto targets = std::to_array<Target>({
    {"frame", frame},
    {"commits", commits},
    {"snapshot", snapshot},
    {"lines", lines},
    {"rules", rules},
    {"times", times},
    {"cases", cases},
    {"commands", commands},
#ifdef PARTYLOG_SERVER
    {"rpc", rpc},
    {"native", native},
    {"query", query},
    {"token", token},
#endif
});

inline void promise(bool holds, const char* what) {
  if (!holds) throw std::logic_error(what);
}

}  // namespace partylog::fuzz
