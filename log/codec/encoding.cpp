#include "log/codec/encoding.hpp"

#include <partylog/log/log.hpp>

#include "log/codec/codec.hpp"
#include "log/schema.capnp.h"
#include "log/text/text.hpp"

namespace partylog {

namespace {

/// Whether `Kind` comes after `Last` in `Variant`.
template <class Kind, class Last, class Variant>
constexpr bool comes_after =
    boost::mp11::mp_find<Variant, Kind>::value > boost::mp11::mp_find<Variant, Last>::value;

// Whether format 1 has words for a command or an event. They leave out what can only follow another
// commit that needs format 2, since a log's format never falls.

template <class Kind>
bool fits_format_1(const Kind& /*value*/) {
  if constexpr (boost::mp11::mp_contains<Command, Kind>::value)
    return !comes_after<Kind, TakeOver, Command>;
  return !comes_after<Kind, Released, Change>;
}

bool fits_format_1(const Invite& command) { return !command.with_party; }

bool fits_format_1(const FailQueue& command) { return command.note.empty(); }

bool fits_format_1(const Match& command) { return command.data.empty(); }

bool fits_format_1(const Create& command) {
  return !command.access && !command.listed && command.data.empty() && command.tags.empty();
}

/// The first release can replay a `set_rules` only if it knows each rule's name.
bool fits_format_1(const SetRules& command) {
  bool is_old = true;
  bool fits = true;
  for_each_field(format_1_rules, [&](std::string_view rule, const auto& /*value*/) {
    for (const auto& change : command.rules)
      fits &= is_old || lower_case(trimmed(change.first)) != rule;
    is_old &= rule != "client_rate";
  });
  return fits;
}

bool fits_format_1(const RefusalsCounted& counted) {
  return std::ranges::none_of(counted.counts, [](const RefusalCount& count) {
    return count.first_at || count.last_at || !count.targets.empty();
  });
}

bool fits_format_1(const RulesChanged& changed) {
  const auto added = [](const Rules& rules) {
    return std::tie(rules.check_on_entry, rules.leader_timeout, rules.invite_cooldown,
                    rules.code_length, rules.reusable_codes, rules.match_offline);
  };
  return added(changed.rules) == added(format_1_rules);
}

}  // namespace

int format_needed(const Commit& commit) {
  const auto fits = [](const auto& variant) {
    return std::visit([](const auto& held) { return fits_format_1(held); }, variant);
  };
  // A reader of format 1 would forget a request id before its time.
  bool needs_2 = commit.retry_until || commit.party || !fits(commit.request.command) ||
                 !std::ranges::all_of(commit.events, fits, &Event::change);
  for_each_of<Reason>(commit, [&](Reason reason) { needs_2 |= reason > Reason::no_handoff; });
  return needs_2 ? 2 : 1;
}

void encode(const Commit& commit, std::string& out) {
  Codec<Commit, schema::Commit>::encode(commit, out);
}

void decode(std::string_view bytes, Commit& commit) {
  Codec<Commit, schema::Commit>::decode(bytes, commit);
  if (commit.format < 1 || commit.format > format_version) throw Undecodable("an unknown format");
  if (!bytes.empty()) throw Undecodable("bytes after the end of a commit");
}

void add_content(const Commit& commit, Sha256& hasher) {
  Codec<Commit, schema::Commit>::hash(commit, hasher);
}

Hash fingerprint(const Request& request) {
  Request compared = request;
  compared.client = false;
  if (auto* join = std::get_if<Join>(&compared.command)) join->source.clear();
  Sha256 hasher;
  Codec<Request, schema::Request>::hash(compared, hasher);
  return hasher.finish();
}

}  // namespace partylog
