#include "engine/pipeline/erasures.hpp"

#include <set>

#include <partylog/log/limits.hpp>

#include "engine/pipeline/sequencer.hpp"
#include "log/describe/free_text.hpp"
#include "projections/rewritten_log.hpp"

namespace partylog {
namespace {

/// It names ids by their places in the request, so that it can be kept.
ErasureOutcome outcome_for(const std::vector<PlayerId>& players, const auto& is_unknown) {
  ErasureOutcome outcome;
  for (std::size_t place = 0; place < players.size(); ++place) {
    if (is_unknown(players[place])) outcome.unknown.push_back(place);
  }
  outcome.erased = players.size() - outcome.unknown.size();
  return outcome;
}

}  // namespace

Erasures::Erasures(Log& log, const State& state, JobQueue& jobs, MaintenanceThread& maintenance,
                   std::function<void(const std::string&)> report)
    : log_(log), state_(state), jobs_(jobs), maintenance_(maintenance), report_(std::move(report)) {
  if (std::optional<ErasedPlayers> stored = ErasedPlayers::of(log)) {
    erased_ = *std::move(stored);
  } else if (state.has_erased) {
    erased_.add_anyone(state.time);
    erased_.save(log);
    report_(
        "the log does not say whom it has erased, as after an import, so every login token from "
        "before now is refused");
  }
  std::set<Position> forgets;
  for (const PendingErasure& erasure : state.erasures) {
    add_request(erasure.players);
    if (erasure.forgotten_at) forgets.insert(*erasure.forgotten_at);
  }
  std::set<PlayerId> again;
  for (const Position position : forgets) {
    const std::optional<Forget> forget = unapplied_forget(log, position);
    if (!forget) continue;
    add_request(forget->players);
    again.insert(forget->players.begin(), forget->players.end());
    to_request_again_.emplace(again.begin(), again.end());
  }
}

void Erasures::follow(const Commit& commit) {
  if (const auto* request = std::get_if<Erase>(&commit.request.command)) {
    add_request(request->players);
    return;
  }
  // An invite gives even an offline player a record.
  for_each_of<Invited>(commit, [&](const Invited& invited) {
    if (being_erased_.contains(invited.to)) to_evict_.push_back(invited.to);
  });
  if (!round_ || round_->forgotten_at) return;
  const bool is_suspect = round_->personal ? round_->personal->is_suspect(commit)
                                           : has_free_text(commit.events) ||
                                                 has_free_text(commit.facts.profiles) ||
                                                 being_erased_.is_named_in(commit.events);
  round_->holders.observe(commit, is_suspect);
}

void Erasures::add_request(const std::vector<PlayerId>& players) {
  being_erased_.add(players);
  to_evict_.insert(to_evict_.end(), players.begin(), players.end());
}

std::optional<Time> Erasures::erased_at(const PlayerId& player) const {
  return is_being_erased(player) ? system_time() : erased_.erased_at(player);
}

// The jobs.

void Erasures::start_job(Position durable, Time now) {
  now_ = now;
  if (step_ != Step::idle || has_commits() || (failure_ && now < retry_at_)) return;
  failure_ = nullptr;
  if (state_.erasures.empty()) {
    if (erased_.next_expiry().value_or(Time::max()) <= now) expire_erased_players();
    return;
  }
  if (!round_) begin_round();
  if (durable < round_->forgotten_at.value_or(round_->read_to)) return;
  round_->forgotten_at ? rewrite_log() : read_log();
}

void Erasures::begin_round() {
  Round& round = round_.emplace(Round{.read_to = state_.position});
  const bool is_again = state_.erasures.front().position <= requested_again_;
  // An earlier writer has rewritten the log, and left only the cleaning up.
  if (!is_again) round.forgotten_at = state_.erasures.front().forgotten_at;
  for (const PendingErasure& erasure : state_.erasures) {
    const bool has_room =
        round.players.size() + erasure.players.size() <= limits::players_per_erasure;
    const bool fits =
        erasure.forgotten_at == round.forgotten_at && (has_room || round.players.empty());
    if (!fits && erasure.position > requested_again_) break;
    round.players.insert(round.players.end(), erasure.players.begin(), erasure.players.end());
    round.through = erasure.position;
  }
}

void Erasures::read_log() {
  struct Found {
    std::shared_ptr<const PersonalText> personal{};
    Holders holders{};
    ErasedPlayers erased;
  };
  const auto found = std::make_shared<Found>(Found{.erased = erased_});
  post(
      [&log = log_, found, players = round_->players, last = round_->read_to,
       now = now_](const Job& job) {
        found->personal = std::make_shared<PersonalText>(players, log, last, job, &found->holders);
        found->erased.add(players, now);
        // Already now, since a prune may take the rewrite's place.
        keep_replaced_requests(log, last, *found->personal, found->erased, job);
      },
      [this, found] {
        round_->personal = found->personal;
        round_->holders.add(std::move(found->holders));
        erased_ = std::move(found->erased);
        step_ = Step::redacting;
      });
}

void Erasures::rewrite_log() {
  // A second try may find the log rewritten, so it keeps what the first has found.
  if (!round_->erased) round_->erased = std::make_shared<ErasedPlayers>(erased_);
  post(
      [this, last = *round_->forgotten_at, personal = round_->personal,
       erased = round_->erased](const Job& job) {
        if (personal) keep_replaced_requests(log_, last, *personal, *erased, job);
        maintenance_.erase(last, personal.get(), job);
      },
      [this] {
        erased_ = *round_->erased;
        step_ = Step::rewritten;
      });
}

void Erasures::expire_erased_players() {
  const auto left = std::make_shared<ErasedPlayers>(erased_);
  post(
      [&log = log_, left, now = now_](const Job& /*job*/) {
        left->drop_expired(now);
        left->save(log);
      },
      [this, left] { erased_ = std::move(*left); });
}

void Erasures::post(JobQueue::Work work, const std::function<void()>& succeed) {
  constexpr std::chrono::minutes between_tries{10};
  step_ = Step::working;
  jobs_.post(std::move(work), [=, this](const std::exception_ptr& failure) {
    step_ = Step::idle;
    failure_ = failure;
    if (!failure) {
      succeed();
      return;
    }
    retry_at_ = now_ + between_tries;
    report_("an erasure is not finished, and will be tried again: " + message_of(failure));
  });
}

Deadline Erasures::next_deadline() const {
  if (failure_) return retry_at_;
  return step_ == Step::idle && state_.erasures.empty() ? erased_.next_expiry() : std::nullopt;
}

// The host's thread.

bool Erasures::has_commits() const {
  return to_request_again_ || !to_evict_.empty() || step_ == Step::redacting ||
         step_ == Step::rewritten;
}

void Erasures::write_commits(Sequencer& sequencer, Budget budget) {
  if (to_request_again_) {
    sequencer.decide({.command = Erase{*std::exchange(to_request_again_, std::nullopt)}}, {}, {});
    requested_again_ = state_.position;
  }
  if (!evict(sequencer, budget)) return;
  if (step_ == Step::rewritten) finish_round(sequencer);
  // The counts would name the players after they are forgotten.
  if (step_ != Step::redacting || !redact(sequencer, budget) || !sequencer.record_counts(budget))
    return;
  note_outcomes();
  sequencer.decide({.command = Forget{round_->through, round_->players, round_->personal->key()}},
                   {}, {});
  round_->forgotten_at = state_.position;
  step_ = Step::idle;
}

bool Erasures::evict(Sequencer& sequencer, Budget budget) {
  while (!to_evict_.empty()) {
    const PlayerId player = std::move(to_evict_.front());
    to_evict_.pop_front();
    if (state_.players.find(player) != nullptr)
      sequencer.decide({.command = Evict{player}}, {}, {});
    if (budget.is_spent()) break;
  }
  return to_evict_.empty();
}

bool Erasures::redact(Sequencer& sequencer, Budget budget) {
  while (const std::optional<Holder> holder = round_->holders.take()) {
    sequencer.redact(*holder, *round_->personal);
    if (budget.is_spent()) return round_->holders.empty();
  }
  return true;
}

void Erasures::note_outcomes() {
  constexpr std::size_t most_outcomes = 65'536;
  while (outcomes_.size() > most_outcomes) outcomes_.erase(outcomes_.begin());
  const auto is_unknown = [&](const PlayerId& id) { return !round_->personal->is_known(id); };
  for (const PendingErasure& erasure : state_.erasures) {
    // The state no longer lists the players that an earlier writer has forgotten.
    if (erasure.position <= round_->through && !erasure.forgotten_at)
      outcomes_[erasure.position] = outcome_for(erasure.players, is_unknown);
  }
}

std::optional<ErasureOutcome> Erasures::outcome_of(Position request) const {
  const Position finished_before =
      state_.erasures.empty() ? state_.position : state_.erasures.front().position;
  if (request < Position{1} || request >= finished_before) return std::nullopt;
  if (outcomes_.contains(request)) return outcomes_.at(request);
  const auto pseudonyms = pseudonyms_in_request(log_, request);
  if (!pseudonyms) return std::nullopt;
  return outcome_for(*pseudonyms, PersonalText::stands_for_unknown);
}

void Erasures::finish_round(Sequencer& sequencer) {
  const Round round = *std::exchange(round_, std::nullopt);
  step_ = Step::idle;
  const auto tell = [this, through = round.through](const Result& result) {
    while (!waiting_.empty() && waiting_.begin()->first <= through)
      waiting_.extract(waiting_.begin()).mapped()(result);
  };
  sequencer.decide({.command = FinishErasure{round.through}}, {}, tell);
  being_erased_ = {};
  for (const PendingErasure& erasure : state_.erasures) being_erased_.add(erasure.players);
}

void Erasures::when_finished(Position position, Engine::Done done) {
  waiting_.emplace(position, std::move(done));
}

}  // namespace partylog
