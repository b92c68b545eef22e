#include "replay/report/spans.hpp"

#include <algorithm>

namespace partylog {

void SpanBuilder::sample(const Standing& standing, Time at) {
  const auto when = [](bool holds) { return holds ? std::optional{PartyId{}} : std::nullopt; };
  follow(Condition::member, standing.party, at);
  follow(Condition::leader, standing.is_leader ? standing.party : std::nullopt, at);
  follow(Condition::offline, when(standing.is_offline), at);
  follow(Condition::queued, when(standing.is_queued), at);
}

std::vector<Span> SpanBuilder::finish(Time at) {
  sample({}, at);
  std::ranges::sort(spans_, {},
                    [](const Span& span) { return std::tie(span.condition, span.from, span.to); });
  return std::move(spans_);
}

void SpanBuilder::follow(Condition condition, std::optional<PartyId> holds_in, Time at) {
  std::optional<Span>& open = open_.at(static_cast<std::size_t>(condition));
  if (open && open->party != holds_in) {
    open->to = at;
    if (open->from < at || condition == Condition::member) spans_.push_back(*open);
    open.reset();
  }
  if (!open && holds_in) open = Span{condition, *holds_in, at};
}

}  // namespace partylog
