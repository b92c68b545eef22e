#include "projections/derived_writer.hpp"

namespace partylog {

DerivedWriter::DerivedWriter(Log& log, const Projection& projection, const MaintenancePlan& plan,
                             Time now, StoreNumber index, std::string_view prefix)
    : log_(log), projection_(projection), plan_(plan), now_(now), prefix_(prefix) {
  if (plan.has_index) index_.emplace(log, plan.index, index, projection.head);
}

void DerivedWriter::add(const Commit& commit) {
  flush();
  if (index_) segment_.add(commit);
}

void DerivedWriter::flush() {
  const Head& head = projection_.head;
  const State& state = *projection_.state;
  if (index_ && segment_.is_complete())
    index_->add(std::exchange(segment_, {plan_.index, head.position}), head);
  if (head.position < last_snapshot_ + plan_.distance_at(state, state.time, now_)) return;
  save_snapshot(log_, projection_, prefix_);
  last_snapshot_ = head.position;
}

}  // namespace partylog
