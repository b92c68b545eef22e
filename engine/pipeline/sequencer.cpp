#include "engine/pipeline/sequencer.hpp"

#include "engine/messages.hpp"
#include "engine/push/pushes.hpp"
#include "log/codec/keyed_hashes.hpp"

namespace partylog {
namespace {

/// Listing this many takes over 1 kB. Such an allocation makes glibc merge the small blocks that
/// the last batch has freed, while they are cached. Left to pile up, they stall a frame for 5 ms.
constexpr std::size_t timer_batch = 40;

}  // namespace

Sequencer::Sequencer(const State& state, StateMachine& machine, Committer& committer,
                     DeliveryQueue& deliveries, MaintenanceFeed& feed, Erasures& erasures,
                     Subscribers& watchers, std::function<void()> wake)
    : state_(state),
      machine_(machine),
      committer_(committer),
      deliveries_(deliveries),
      feed_(feed),
      erasures_(erasures),
      watchers_(watchers),
      wake_(std::move(wake)) {}

void Sequencer::start_log(const Rules& rules, Time at) {
  machine_.start(rules, at, commit_);
  publish_and_queue();
}

void Sequencer::drop_imported_codes() {
  if (!state_.hash_key.empty()) return;
  std::vector<CodeId> dead;
  for (const JoinCode* code : state_.codes.sorted()) {
    if (!is_unkeyed(code->hash)) dead.push_back(code->id);
  }
  for (const CodeId code : dead) decide({.command = DropCode{code}}, {}, {});
}

bool Sequencer::fire_timers(Time at, Budget budget) {
  machine_.advance_to(at);
  while (machine_.is_due_by(at)) {
    if (!machine_.is_matchers_turn()) {
      if (counts_.timers_fired++ % std::int64_t{timer_batch} == 0) prefetch_timers();
      machine_.fire(commit_);
      publish_and_queue();
    } else if (machine_.match(commit_)) {
      publish_and_queue();
    }
    if (budget.is_spent()) return !machine_.is_due_by(at);
  }
  return true;
}

bool Sequencer::advance_for(const Request& request, Time at, Budget budget) {
  if (!std::holds_alternative<Resume>(request.command)) return fire_timers(at, budget);
  // A `Resume` runs before the timers, since it renews the graces that expired during the downtime.
  machine_.advance_to(at);
  return true;
}

void Sequencer::decide(Request&& request, const Facts& facts, Engine::Done&& done,
                       const Decided& decided) {
  std::unique_ptr<Delivery> delivery = deliveries_.blank();
  Result& result = delivery->result;
  commit_.request = std::move(request);
  const bool has_commit =
      !turn_away(commit_.request, result) && machine_.run(commit_, facts, result);
  if (has_commit) publish(*delivery);
  ++(result ? counts_.accepted : counts_.refused);
  if (done || decided) {
    const Party* party = state_.player(commit_.request.actor).party;
    if (result.refusal && result.message.empty())
      result.message = message_for(result.refusal->reason, commit_.request, party);
    if (party != nullptr && !result.repeated) result.party = delivery->parties.of(*party);
  }
  if (decided) decided(result);
  delivery->done = std::move(done);
  queue(std::move(delivery), has_commit);
}

Result Sequencer::decide_now(Request&& request, const Facts& facts) {
  Result result;
  decide(std::move(request), facts, {}, [&](Result& decided) { result = std::move(decided); });
  if (result.position && !result.repeated) result.events = std::move(commit_.events);
  return result;
}

void Sequencer::reject(const InputError& error, Engine::Done done) {
  ++counts_.refused;
  answer(std::move(done), invalid_request(error, machine_.now()));
}

void Sequencer::when_durable(Engine::Done done) { answer(std::move(done), {}); }

bool Sequencer::record_counts(Budget budget) {
  while (machine_.flush_counts(commit_)) {
    publish_and_queue();
    if (budget.is_spent()) return false;
  }
  return true;
}

void Sequencer::redact(const Holder& holder, const PersonalText& personal) {
  if (!machine_.redact(commit_, holder, personal)) return;
  publish_and_queue();
}

bool Sequencer::turn_away(const Request& request, Result& result) const {
  if (erasures_.has_replaced_id_of(request, machine_.now())) {
    result.at = machine_.now();
    result.refusal = Refusal{Reason::request_id_reused};
    result.message = "That request was carried out, and an erasure has since removed its answer.";
    return true;
  }
  const PlayerId& actor = request.actor;
  const bool is_disconnect = std::holds_alternative<Disconnect>(request.command);
  // The connection that an erased player had may close at any time afterwards.
  const bool is_leftover =
      is_disconnect && state_.players.find(actor) == nullptr && erasures_.erased_at(actor);
  if (!is_leftover && !erasures_.is_being_erased(actor)) return false;
  result.at = machine_.now();
  if (is_disconnect) return true;
  result.refusal = Refusal{Reason::forbidden};
  result.message = "This player is being erased.";
  return true;
}

void Sequencer::prefetch_timers() {
  const std::vector<Timer> due = state_.timers.due_by(Time::max(), timer_batch);
  for (const Timer& timer : due) {
    const PendingInvite* invite =
        timer.kind == TimerKind::invite ? state_.invites.find(InviteId{timer.id}) : nullptr;
    prefetcher_.add(invite != nullptr ? invite->from : timer.player);
    if (invite != nullptr) prefetcher_.add(invite->to);
  }
  prefetcher_.run(state_, nullptr);
}

void Sequencer::publish(Delivery& delivery) {
  // First, so that no failure leaves the log without a commit that the state has.
  const std::size_t bytes = committer_.add(commit_);
  feed_.observe(commit_);
  erasures_.observe(commit_);
  machine_.client_limits().observe(commit_, bytes);
  if (!watchers_.empty()) watchers_.notify(commit_.position, &commit_);
  if (deliveries_.wants_pushes()) add_pushes(commit_, state_, delivery.pushes, delivery.parties);
}

void Sequencer::publish_and_queue() {
  std::unique_ptr<Delivery> delivery = deliveries_.blank();
  publish(*delivery);
  queue(std::move(delivery), true);
}

void Sequencer::answer(Engine::Done done, Result result) {
  std::unique_ptr<Delivery> delivery = deliveries_.blank();
  delivery->done = std::move(done);
  delivery->result = std::move(result);
  queue(std::move(delivery), false);
}

void Sequencer::queue(std::unique_ptr<Delivery> delivery, bool has_commit) {
  deliveries_.add(std::move(delivery), has_commit ? &commit_ : nullptr);
  if (!has_commit && deliveries_.size() == 1) wake_();
}

}  // namespace partylog
