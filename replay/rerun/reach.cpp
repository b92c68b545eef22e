#include "replay/rerun/reach.hpp"

namespace partylog {
namespace {

/// Finds one connected part of the graph whose edges are commits and records.
class ReachFinder {
 public:
  ReachFinder(CommitRange window, CommitCache& commits, Slices& slices)
      : window_(window), commits_(commits), slices_(slices) {}

  void add(const Mention& mention) {
    if (std::holds_alternative<OpenSearch>(mention)) throw NeedsWholeState{};
    if (mention == Mention{PlayerId{}} || std::holds_alternative<NameOf>(mention) ||
        !known_.insert(mention).second)
      return;
    constexpr std::size_t most = 2000;
    if (known_.size() > most) throw NeedsWholeState{};
    // Only its own players can name an invite or a code to any effect.
    if (!std::holds_alternative<InviteId>(mention) && !std::holds_alternative<CodeId>(mention))
      waiting_.push_back(mention);
  }

  Reach find() && {
    while (!waiting_.empty()) {
      // Commits come first, since they soonest show that the reach is too large.
      Subjects fresh;
      for (; !waiting_.empty(); waiting_.pop_front()) {
        add_commits_of(waiting_.front());
        for (Subjects* subjects : {&fresh, &reach_.subjects}) add_to(*subjects, waiting_.front());
      }
      add_records(*excerpt(slices_, window_.after, fresh));
    }
    return std::move(reach_);
  }

 private:
  static void add_to(Subjects& subjects, const Mention& mention) {
    std::visit(
        [&]<class Kind>(const Kind& held) {
          if constexpr (std::is_same_v<Kind, PlayerId>) {
            subjects.followed.push_back(held);
          } else if constexpr (std::is_same_v<Kind, PartyId>) {
            subjects.parties.push_back(held);
          } else if constexpr (!std::is_empty_v<Kind>) {
            subjects.others.emplace_back(held);
          }
        },
        mention);
  }

  void add_commits_of(const Mention& mention) {
    const auto take = std::bind_front(&ReachFinder::add, this);
    commits_.for_each_with(mention, window_, Commits::all, [&](const auto& commit) {
      if (!reach_.commits.insert(commit->position).second) return true;
      for_each_of<PlayerId, PartyId>(*commit, take);
      for_each_other_mention(*commit, take);
      for_each_of<Create, Configure>(commit->request.command, [&](const auto& it) {
        add_listing(std::optional{it.listed}.value_or(false));
      });
      return true;
    });
  }

  /// Under other rules, anyone's search may find a party that is listed.
  void add_listing(bool is_listed) {
    const std::array<Mention, 1> search{OpenSearch{}};
    if (is_listed && commits_.first_with(search, window_, Commits::all)) throw NeedsWholeState{};
  }

  void add_records(const State& state) {
    const auto take = std::bind_front(&ReachFinder::add, this);
    state.players.for_each([&](const Player& player) { add(player.id); });
    state.parties.for_each([&](const Party& party) {
      add(party.id);
      add_listing(party.listed);
      for_each_of<PlayerId>(party.requests, take);
      for_each_of<PlayerId>(party.suggested, take);
    });
    state.codes.for_each([&](const JoinCode& code) { add(CodeHash{code.hash}); });
    state.entries.for_each([&](const Entry& entry) { add(entry.id); });
    state.matches.for_each([&](const LiveMatch& match) {
      add(MatchName{match.id});
      for_each_of<PlayerId>(match.seats, take);
    });
  }

  CommitRange window_;
  CommitCache& commits_;
  Slices& slices_;
  std::set<Mention> known_;
  std::deque<Mention> waiting_;
  Reach reach_;
};

}  // namespace

Reach reach_of(const RedecideQuestion& question, CommitRange window, CommitCache& commits,
               Slices& slices) {
  ReachFinder finder{window, commits, slices};
  if (question.player) finder.add(*question.player);
  if (question.party) finder.add(*question.party);
  finder.add(HostChange{});
  finder.add(ErasureStep{});
  return std::move(finder).find();
}

}  // namespace partylog
