#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <partylog/log/commit.hpp>

namespace partylog::test {

struct Performance {
  /// The script, with what each line led to indented below it.
  std::string transcript;
  std::vector<Commit> commits;
};

/// Runs a file of tests/scenarios. Indented lines are output, and are passed over. The others:
///
///     rules coop max_size=2      starts a new log
///     online ann bob             connects them, silently
///     party ann bob              connects them and makes them a party, silently
///     ann invite target=bob      a command; `host` is no actor; a value is JSON or a bare word
///     ask invites player=bob     a query
///     wait 2m                    moves the clock and ticks
///     down 1h                    the host stops for that long, then resumes
///     takeover b                 another node becomes the writer
///     import                     goes on with a copy, as an export and an import would make it
///     ids ann                    uses up her request ids for a minute
///     bans ann                   has her ban as many strangers as she may, silently
///     pushes                     shows pushes from here on
///
/// `$code` is the last join code made, `$token` the actor's last handoff token, and `$match` the
/// last match of a queue.
Performance perform(std::string_view script);

}  // namespace partylog::test
