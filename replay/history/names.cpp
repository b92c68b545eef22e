#include "replay/history/names.hpp"

#include "log/text/text.hpp"

namespace partylog {

Names::Names(CommitCache& commits)
    : commits_(commits),
      covered_(index_.covered().after <= base_ ? std::max(base_, index_.covered().last) : base_),
      read_(covered_) {}

std::string Names::of(const PlayerId& player, Position position) {
  if (player.empty()) return {};
  read_uncovered(position);
  if (const auto found = uncovered_.find(player); found != uncovered_.end()) return found->second;
  if (covered_ > base_) {
    const std::string* name = covered_name(player, std::min(position, covered_));
    // A look-up takes about as long as reading this many commits.
    constexpr std::int64_t look_up_cost = 300;
    constexpr std::int64_t few = 100;
    if (index_.covered().empty() || base_ + (look_ups_ - few) * look_up_cost > covered_) {
      give_up_index();
      return of(player, position);
    }
    if (name != nullptr) return *name;
  }
  return base_ > Position{} ? name_at_base(player) : "";
}

void Names::see(const Commit& commit) {
  if (commit.position != read_ + 1) return;
  read_ = commit.position;
  if (const std::string* name = name_taken_in(commit)) uncovered_[commit.request.actor] = *name;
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
      if (!reader_) reader_.emplace(CommitReader::starting_after(commits_.log(), read_));
      reader_->skip_to(read_);
      const Commit* commit = reader_->next();
      if (commit == nullptr) return;
      see(*commit);
    } catch (const Rewritten&) {
      reader_.reset();
    }
  }
}

void Names::give_up_index() {
  read_ = covered_ = base_;
  uses_.clear();
}

const std::string& Names::name_at_base(const PlayerId& player) {
  if (const auto known = at_base_.find(player); known != at_base_.end()) return known->second;
  return at_base_[player] = states_.after(base_, {.players = {player}})->player(player).name.str();
}

const std::string* Names::covered_name(const PlayerId& player, Position position) {
  auto found = uses_.find(player);
  if (found == uses_.end()) {
    constexpr std::size_t most_kept = 50'000;
    if (uses_.size() == most_kept) uses_.clear();
    ++look_ups_;
    std::vector<std::unique_ptr<Use>> uses;
    for (const NameOf& entry : index_.entries(index_layout::by_player(player))) {
      if (entry.player == player && !entry.name.empty())
        uses.push_back(std::make_unique<Use>(Use{entry.name, {commits_, entry}}));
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
