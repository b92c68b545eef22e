#include "engine/maintenance/erasures.hpp"

#include <partylog/log/limits.hpp>

#include "engine/pipeline/sequencer.hpp"

namespace partylog {

void Erasures::start_job(Position durable, Time now) {
  now_ = now;
  if (step_ != Step::idle || state_.erasures.empty() || (failure_ && now < retry_at_)) return;
  failure_ = nullptr;
  if (const std::optional<Position> last = state_.erasures.front().forgotten_at) {
    if (durable < *last) return;
    for (const PendingErasure& erasure : state_.erasures) {
      if (erasure.forgotten_at == last) through_ = erasure.position;
    }
    post([this, last](const Job& job) { maintenance_.erase(*last, job); }, Step::rewritten);
    return;
  }
  if (!scan_) begin_scan();
  if (durable < scan_->last) return;
  post([this](const Job& job) { scan_->before.read(log_, scan_->last, job); }, Step::scanned);
}

void Erasures::write_commits(Sequencer& sequencer) {
  if (std::exchange(step_, Step::idle) == Step::scanned) {
    scan_->before.add(scan_->since);
    Forget forget = std::exchange(scan_, std::nullopt)->before.plan();
    forget.through = through_;
    // These would name the players after they are forgotten.
    sequencer.record_counts();
    for (const PlayerId& player : forget.players) {
      if (state_.players.find(player) != nullptr)
        sequencer.decide({.command = Evict{player}}, {}, {});
    }
    sequencer.decide({.command = std::move(forget)}, {}, {});
    return;
  }
  const auto tell = [this, through = through_](const Result& result) {
    while (!waiting_.empty() && waiting_.begin()->first <= through)
      waiting_.extract(waiting_.begin()).mapped()(result);
  };
  sequencer.decide({.command = FinishErasure{through_}}, {}, tell);
}

void Erasures::when_finished(Position position, std::function<void(const Result&)> done) {
  waiting_.emplace(position, std::move(done));
}

void Erasures::begin_scan() {
  // Evicting them all is one step of the host's thread, so a round has a limit too.
  std::vector<PlayerId> players;
  for (const PendingErasure& erasure : state_.erasures) {
    if (!players.empty() && players.size() + erasure.players.size() > limits::players_per_erasure)
      break;
    players.insert(players.end(), erasure.players.begin(), erasure.players.end());
    through_ = erasure.position;
  }
  scan_ = {state_.position, PersonalText{players}, PersonalText{players}};
}

void Erasures::post(JobQueue::Work work, Step next) {
  constexpr std::chrono::minutes between_tries{10};
  step_ = Step::working;
  jobs_.post(std::move(work), [=, this](const std::exception_ptr& failure) {
    step_ = failure ? Step::idle : next;
    failure_ = failure;
    if (!failure) return;
    retry_at_ = now_ + between_tries;
    report_("an erasure is not finished, and will be tried again: " + message_of(failure));
  });
}

}  // namespace partylog
