#include "replay/history/directory.hpp"

#include <set>

#include "log/store/commit_reader.hpp"
#include "log/text/text.hpp"
#include "projections/snapshot/rebuild.hpp"
#include "projections/snapshot/records.hpp"

namespace partylog {
namespace {

void extend(Sightings& seen, const Sightings& later) {
  seen = {seen.first ? seen.first : later.first, later.last ? later.last : seen.last};
}

/// Calls `visit(id, name)` for each entry of `commit`.
void for_each_entry(const Commit& commit, const auto& visit) {
  const std::string no_name;
  for_each_of<PlayerId>(commit, [&](const PlayerId& id) {
    if (!id.empty()) visit(id, no_name);
  });
  if (const std::string* name = name_taken_in(commit)) visit(commit.request.actor, *name);
}

/// Finds when one player's entries were first and last seen. It reads only the blocks at the ends
/// of their postings, and each of those once.
class SightingFinder {
 public:
  SightingFinder(Log& log, Index& index, const PlayerId& id, CommitRange covered)
      : log_(log), index_(index), id_(id), span_(covered) {}

  /// An empty name stands for the id. Ask for that first, since it bounds where the names can be.
  Sightings of(const std::string& name) {
    const Mention mention = index_layout::mention_of({id_, name});
    Sightings seen;
    CommitRange first{span_.after, span_.after};
    while (!seen.first && may_hold(first = index_.first_with(mention, {first.last, span_.last})))
      seen.first = in_block(first)[name].first;
    if (!seen.first) return {};
    CommitRange last{span_.last, span_.last};
    while (!seen.last && may_hold(last = index_.last_with(mention, {first.after, last.after})))
      seen.last = in_block(last)[name].last;
    if (name.empty()) span_ = {first.after, last.last};
    return seen;
  }

 private:
  /// An index that has failed rules nothing out, but then the answer is not used.
  bool may_hold(CommitRange block) const { return !block.empty() && !index_.covered().empty(); }

  std::map<std::string, Sightings>& in_block(CommitRange block) {
    const auto [found, is_new] = blocks_.try_emplace(block.after);
    std::map<std::string, Sightings>& seen = found->second;
    if (!is_new) return seen;
    for (auto reader = CommitReader::starting_after(log_, block.after);
         reader.head().position < block.last && reader.advance();) {
      const Commit& commit = reader.commit();
      for_each_entry(commit, [&](const PlayerId& id, const std::string& name) {
        if (id == id_) extend(seen[name], {commit.at, commit.at});
      });
    }
    return seen;
  }

  Log& log_;
  Index& index_;
  const PlayerId& id_;
  CommitRange span_;
  std::map<Position, std::map<std::string, Sightings>> blocks_;
};

std::vector<KnownPlayer> describe_all(PlayerDirectory& directory, const std::set<PlayerId>& ids) {
  std::vector<KnownPlayer> players;
  for (const PlayerId& id : ids) {
    if (auto player = directory.describe(id)) players.push_back(*std::move(player));
  }
  return players;
}

void add_sightings(json::object& object, const Sightings& seen) {
  object["first_seen"] = as_json(seen.first);
  object["last_seen"] = as_json(seen.last);
}

}  // namespace

PlayerDirectory::PlayerDirectory(Log& log, Index index) : log_(log), index_(std::move(index)) {
  const Position base = read_base();
  if (index_.covered().after > base || index_.covered().last <= base) index_ = {};
  covered_ = {base, std::max(base, index_.covered().last)};
  read_uncovered_commits();
}

void PlayerDirectory::for_each_uncovered(const std::function<void(const NameOf&)>& visit) const {
  for (const auto& [id, seen] : uncovered_) {
    for (const auto& by_name : seen) visit({id, by_name.first});
  }
}

std::vector<NameOf> PlayerDirectory::entries_equal_to(std::string_view text) {
  const std::string wanted = search_form(text);
  std::vector<NameOf> entries;
  const auto take = [&](const NameOf& entry) {
    if (search_form(entry.name.empty() ? entry.player.str() : entry.name) == wanted)
      entries.push_back(entry);
  };
  for (const auto& lookup : {index_layout::by_player(text), index_layout::by_name(text)})
    std::ranges::for_each(index_.entries(lookup), take);
  for_each_uncovered(take);
  return entries;
}

std::optional<KnownPlayer> PlayerDirectory::describe(const PlayerId& id) {
  Seen seen = covered_sightings(id);
  if (const auto found = uncovered_.find(id); found != uncovered_.end()) {
    for (const auto& [name, later] : found->second) extend(seen[name], later);
  }
  if (seen.empty()) return std::nullopt;
  KnownPlayer player{id, seen[""]};
  seen.erase("");
  for (const auto& [name, sightings] : seen) player.names.push_back({name, sightings});
  std::ranges::sort(player.names, {},
                    [](const NameUse& use) { return std::tie(use.seen.first, use.name); });
  return player;
}

Position PlayerDirectory::read_base() {
  const Projection base = beginning_of(log_);
  const auto in_base = [&](const PlayerId& id) {
    if (!id.empty()) uncovered_[id].try_emplace("");
  };
  const auto in_record = [&](const Record& record) {
    for_each_of<PlayerId>(record, in_base);
    if (const auto* player = std::get_if<StoredPlayer>(&record.content))
      uncovered_[player->id].try_emplace(player->name);
    const auto* receipt = std::get_if<Receipt>(&record.content);
    if (receipt != nullptr && receipt->party) for_each_of<PlayerId>(*receipt->party, in_base);
  };
  for_each_record(*base.state, in_record, RecordOrder::restorable);
  return base.head.position;
}

void PlayerDirectory::read_uncovered_commits() {
  for (auto reader = CommitReader::starting_after(log_, covered_.last); reader.advance();) {
    const Commit& commit = reader.commit();
    for_each_entry(commit, [&](const PlayerId& id, const std::string& name) {
      extend(uncovered_[id][name], {commit.at, commit.at});
    });
  }
}

PlayerDirectory::Seen PlayerDirectory::covered_sightings(const PlayerId& id) {
  std::set<std::string> names;
  for (const NameOf& entry : index_.entries(index_layout::by_player(id))) {
    if (entry.player == id) names.insert(entry.name);
  }
  Seen seen;
  SightingFinder finder{log_, index_, id, covered_};
  for (const std::string& name : names) {
    if (const Sightings found = finder.of(name); found.first) seen[name] = found;
  }
  return seen;
}

std::vector<KnownPlayer> look_up_players(Log& log, const std::vector<PlayerId>& players) {
  return from_directory(log, [&](PlayerDirectory& directory) {
    return describe_all(directory, {players.begin(), players.end()});
  });
}

std::vector<KnownPlayer> players_called(Log& log, std::string_view text) {
  return from_directory(log, [&](PlayerDirectory& directory) {
    std::set<PlayerId> ids;
    for (const NameOf& entry : directory.entries_equal_to(text)) ids.insert(entry.player);
    return describe_all(directory, ids);
  });
}

json::object player_json(const KnownPlayer& player) {
  json::object object{{"player", player.id.str()}};
  add_sightings(object, player.seen);
  json::array& names = object["names"].emplace_array();
  for (const auto& [name, seen] : player.names)
    add_sightings(names.emplace_back(json::object{{"name", name}}).get_object(), seen);
  if (player.is_partial_match) object["partial"] = true;
  if (!player.log.empty()) object["log"] = player.log;
  return object;
}

std::string to_json(const KnownPlayer& player) { return json_line(player_json(player)); }

}  // namespace partylog
