#include "server/api/admin/scopes.hpp"

#include <fmt/format.h>

#include "engine/jsonl/queries.hpp"
#include "log/text/text.hpp"

namespace partylog::server::admin {
namespace {

bool is_among(const json::value& word, std::initializer_list<std::string_view> words) {
  return word.is_string() && std::ranges::count(words, lower_case(word.get_string())) > 0;
}

}  // namespace

Reply out_of_scope(const AdminKey& key, Scope scope) {
  return problem(Status::forbidden, "forbidden",
                 fmt::format("This needs the scope {}, which the key {} lacks.",
                             scope_names.at(static_cast<std::size_t>(scope)), key.name));
}

// Whatever is not listed needs the most, so that a new command or query is safe from the start.
std::optional<Scope> scope_for(json::object& line) {
  if (is_query(line)) {
    const json::value& question = line.at("ask");
    if (is_among(question, {"party_of", "members", "same_party", "invites", "view", "find",
                            "entries", "matches", "queues", "suspension", "code"}))
      return std::nullopt;
    // These two give a player's token.
    return is_among(question, {"ticket", "match"}) ? Scope::matchmaking : Scope::admin;
  }
  const json::value& command = line.at("do");
  if (is_among(command, {"match", "fail_queue", "set_match", "backfill", "end_match",
                         "accept_match", "set_host_data", "set_host_member_data"}))
    return Scope::matchmaking;
  return is_among(command,
                  {"force_remove", "force_promote", "force_disband", "suspend", "unsuspend"})
             ? Scope::support
             : Scope::admin;
}

void sign(json::object& request, const AdminKey& key) {
  json::value& origin = request["origin"];
  // The writer refuses one that is not text.
  if (origin.is_null() || origin == "") {
    origin = key.name;
  } else if (origin.is_string()) {
    origin = fmt::format("{}: {}", key.name, std::string_view{origin.get_string()});
  }
}

}  // namespace partylog::server::admin
