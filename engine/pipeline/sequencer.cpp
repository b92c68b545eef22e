#include "engine/pipeline/sequencer.hpp"

namespace partylog {

Sequencer::Sequencer(const State& state, StateMachine& machine, Committer& committer,
                     DeliveryQueue& deliveries, std::function<void()> wake)
    : state_(state),
      machine_(machine),
      committer_(committer),
      deliveries_(deliveries),
      wake_(std::move(wake)) {}

void Sequencer::start_log(const Rules& rules, Time at) {
  machine_.start(rules, at, deliveries_.next().commit);
  emit(true);
}

bool Sequencer::fire_timers(Time at, Budget budget, Effects* effects) {
  machine_.advance_to(at);
  while (machine_.is_due_by(at)) {
    machine_.fire(deliveries_.next().commit);
    const Delivery& delivery = emit(true, effects);
    ++counts_.timers_fired;
    if (effects != nullptr)
      std::ranges::copy(delivery.commit.events, std::back_inserter(effects->fired));
    if (budget.is_spent()) return !machine_.is_due_by(at);
  }
  return true;
}

bool Sequencer::advance_for(const Request& request, Time at, Budget budget, Effects* effects) {
  if (!std::holds_alternative<Resume>(request.command)) return fire_timers(at, budget, effects);
  // A `Resume` runs before the timers, since it renews the graces that expired during the downtime.
  machine_.advance_to(at);
  return true;
}

void Sequencer::decide(Request&& request, const Facts& facts, Engine::Done done, Effects* effects) {
  Delivery& delivery = deliveries_.next();
  Result& result = delivery.result = {};
  delivery.commit.request = std::move(request);
  emit(machine_.run(delivery.commit, facts, result), effects);
  ++(result ? counts_.accepted : counts_.refused);
  if (!done && effects == nullptr) return;

  if (result.refusal) result.message = message_for(result.refusal->reason);
  const Party* party = state_.player(delivery.commit.request.actor).party;
  if (party != nullptr && !result.repeated) result.party = deliveries_.copy_of(*party, delivery);
  delivery.done = std::move(done);
  if (effects == nullptr) return;
  effects->result = result;
  if (delivery.has_commit) effects->result.events = delivery.commit.events;
}

void Sequencer::reject(const InputError& error, Engine::Done done) {
  ++counts_.refused;
  Delivery& delivery = emit(false);
  delivery.done = std::move(done);
  delivery.result = {
      .refusal = Refusal{Reason::invalid}, .message = error.what(), .at = machine_.now()};
}

void Sequencer::record_counts() {
  while (machine_.flush_counts(deliveries_.next().commit)) emit(true);
}

Delivery& Sequencer::emit(bool has_commit, Effects* effects) {
  Delivery& delivery = deliveries_.push(has_commit);
  if (!has_commit) {
    if (deliveries_.size() == 1) wake_();
    return delivery;
  }
  committer_.add(delivery.commit);
  if (observer_) observer_(delivery.commit);
  deliveries_.add_pushes(delivery, effects != nullptr);
  if (effects != nullptr) std::ranges::copy(delivery.pushes, std::back_inserter(effects->pushes));
  return delivery;
}

}  // namespace partylog
