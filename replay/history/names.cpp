#include "replay/history/names.hpp"

#include "log/text/text.hpp"

namespace partylog {

Names::Names(Log& log, std::shared_ptr<Index> index)
    : log_(log),
      index_(std::move(index)),
      base_(base_of(log).head.position),
      covered_(index_->covered().after <= base_ ? std::max(base_, index_->covered().last) : base_),
      read_(covered_) {}

std::string Names::of(const PlayerId& player, Position position) {
  if (player.empty()) return {};
  read_uncovered(position);
  if (const auto found = uncovered_.find(player); found != uncovered_.end()) return found->second;
  if (covered_ > base_) {
    const std::string* name = covered_name(player, std::min(position, covered_));
    if (index_->covered().empty()) {  // It has failed, so read what it covered too.
      read_ = covered_ = base_;
      reader_.reset();
      return of(player, position);
    }
    if (name != nullptr) return *name;
  }
  if (!beginning_) beginning_ = beginning_of(log_);
  return beginning_->state->player(player).name.str();
}

Narrator Names::narrator(const TimeZone& zone, Time today, Position position) {
  return {zone, today, [this, position](const PlayerId& player) { return of(player, position); }};
}

Narrator Names::narrator_for(const PlayerId& viewer, const TimeZone& zone, Time today,
                             Position position) {
  const auto own_name = [this, viewer, position](const PlayerId& player) {
    return player == viewer ? of(player, position) : "";
  };
  return {zone, today, own_name, Recipient::player};
}

std::string Names::sentence(const Commit& commit, const TimeZone& zone) {
  return printable(narrator(zone, commit.at, commit.position).sentence(commit));
}

void Names::read_uncovered(Position position) {
  while (read_ < position) {
    try {
      if (!reader_) reader_.emplace(CommitReader::starting_after(log_, read_));
      const Commit* commit = reader_->next();
      if (commit == nullptr) return;
      read_ = commit->position;
      const auto* connect = std::get_if<Connect>(&commit->request.command);
      if (connect != nullptr && !connect->name.empty())
        uncovered_[commit->request.actor] = connect->name;
    } catch (const Rewritten&) {
      reader_.reset();
    }
  }
}

const std::string* Names::covered_name(const PlayerId& player, Position position) {
  auto found = uses_.find(player);
  if (found == uses_.end()) {
    constexpr std::size_t most_kept = 50'000;
    if (uses_.size() == most_kept) uses_.clear();
    std::vector<std::unique_ptr<Use>> uses;
    for (const NameOf& entry : index_->entries(index_layout::by_player(player))) {
      if (entry.player == player && !entry.name.empty())
        uses.push_back(std::make_unique<Use>(Use{entry.name, {log_, *index_, entry, base_}}));
    }
    found = uses_.emplace(player, std::move(uses)).first;
  }
  const auto& uses = found->second;
  if (uses.size() == 1 && uses.front()->has_begun) return &uses.front()->name;

  const std::string* name = nullptr;
  for (Position latest{}; const auto& use : uses) {
    const Commit* last =
        use->connections.last_before(position + 1, [](const Commit&) { return true; });
    use->has_begun = last != nullptr;
    if (last == nullptr || last->position < latest) continue;
    latest = last->position;
    name = &use->name;
  }
  return name;
}

}  // namespace partylog
