#include <partylog/replay/reader.hpp>

#include "projections/json.hpp"
#include "replay/history/empty_history.hpp"
#include "replay/history/highlight.hpp"
#include "replay/history/names.hpp"
#include "replay/history/search.hpp"
#include "replay/history/shown.hpp"

namespace partylog {
namespace {

PartyAndInvites party_and_invites(PastStates& states, PartyId id, Position position) {
  const PastStates::Excerpt excerpt = states.after(position, {.rosters = {id}});
  const State& state = *excerpt;
  const PartyRecord* party = state.parties.find(id);
  if (party == nullptr) return {};
  std::vector<PendingInvite> invites;
  for (const PendingInvite* owned : party->invites) invites.push_back(state.shown(*owned));
  for (const Member& member : party->members) {
    for (const PendingInvite* sent : state.player(member.id).sent) {
      if (!sent->party) invites.push_back(state.shown(*sent));
    }
  }
  std::ranges::sort(invites, {}, &PendingInvite::id);
  return {static_cast<const Party&>(*party), std::move(invites)};
}

}  // namespace

/// The implementation of `Feed`.
class HistoryLines {
 public:
  HistoryLines(std::shared_ptr<Log> log, HistoryQuestion question, TimeZone zone)
      : log_(std::move(log)), question_(std::move(question)), zone_(std::move(zone)) {}

  const HistoryLine* next() {
    // A commit stays pending until its line is made, so that a call that fails can be repeated.
    while (pending_ != nullptr || (pending_ = search_.next()) != nullptr) {
      is_empty_ = false;
      const bool has_line = tell(*pending_);
      line_.position = pending_->position;
      line_.at = std::exchange(pending_, nullptr)->at;
      if (has_line) return &line_;
    }
    return nullptr;
  }

  bool is_over() const { return search_.is_over(); }
  std::vector<std::string> notes() try {
    return notes_on(*log_, question_.filter, zone_, is_empty_);
  } catch (const Overtaken&) {
    return notes_on(*log_, question_.filter, zone_, is_empty_);
  }

 private:
  Names& names() { return names_ ? *names_ : names_.emplace(commits_); }

  bool tell(const Commit& commit) try {
    if (question_.sentences) names().see(commit);
    return question_.recipient == Recipient::staff ? tell_staff(commit) : tell_player(commit);
  } catch (const Rewritten&) {
    names_.reset();
    commits_.forget();
    states_.emplace(commits_);
    return tell(commit);
  }

  bool tell_staff(const Commit& commit) {
    line_.commit = commit;
    if (question_.sentences) {
      line_.text = names().sentence(commit, zone_);
      line_.highlight = highlight_of(commit);
    }
    if (const auto party = question_.filter.party; party && question_.states) {
      line_.before = party_and_invites(*states_, *party, commit.position - 1);
      line_.after = party_and_invites(*states_, *party, commit.position);
    }
    return true;
  }

  /// False if the game showed them nothing of it.
  bool tell_player(const Commit& commit) {
    const PlayerId& player = question_.filter.player.value();
    std::optional<ShownCommit> shown = shown_to(player, search_.party_before(), commit);
    if (!shown) return false;
    if (question_.sentences)
      line_.text =
          to_sentence(*shown, names().narrator_for(player, zone_, commit.at, commit.position));
    line_.commit = *std::move(shown);
    return true;
  }

  std::shared_ptr<Log> log_;
  HistoryQuestion question_;
  TimeZone zone_;
  /// A history that reads every commit learns the names on its way.
  CommitCache commits_{
      *log_, index_for(*log_, question_.filter, question_.sentences&& question_.filter.after)};
  Search search_{commits_, question_.filter};
  std::optional<PastStates> states_{std::in_place, commits_};
  std::optional<Names> names_;
  const Commit* pending_ = nullptr;
  HistoryLine line_;
  bool is_empty_ = true;
};

Feed::Feed(std::unique_ptr<HistoryLines> lines) : lines_(std::move(lines)) {}
Feed::Feed(Feed&& other) noexcept = default;
Feed& Feed::operator=(Feed&& other) noexcept = default;
Feed::~Feed() = default;

const HistoryLine* Feed::next() { return lines_->next(); }
bool Feed::is_over() const { return lines_->is_over(); }
std::vector<std::string> Feed::notes() const { return lines_->notes(); }

Feed Reader::feed(HistoryQuestion question) const {
  question.filter.durable = true;
  return stream(std::move(question));
}

Feed Reader::stream(HistoryQuestion question) const {
  question.filter.counted = true;
  if (question.recipient == Recipient::player && (!question.filter.player || question.states))
    throw InputError("a history for a player needs that player, and has no states");
  if (question.states && !question.filter.party) throw InputError("states need a party");
  return Feed{std::make_unique<HistoryLines>(borrow(), std::move(question), options_.zone)};
}

std::string to_json(const HistoryLine& line) {
  return object_text([&](JsonWriter& out) {
    if (const auto* commit = std::get_if<Commit>(&line.commit)) {
      write_commit_fields(out, *commit);
    } else {
      out.fields_of(json_line(shown_json(std::get<ShownCommit>(line.commit))));
    }
    out.field("text", line.text);
    out.field("highlight", line.highlight);
    const auto write_state = [&](const PartyAndInvites& state) {
      write_party(out.key("party"), state.party ? &*state.party : nullptr);
      write_invites(out.key("invites"), state.invites);
    };
    if (line.before) out.key("before").object([&] { write_state(*line.before); });
    if (line.after) out.key("after").object([&] { write_state(*line.after); });
  });
}

}  // namespace partylog
