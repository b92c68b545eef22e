#include "projections/snapshot/capture.hpp"

namespace partylog {

Capture::Capture(State& state)
    : state_(&state), header_(header_of(state, {.position = state.position})) {
  add({globals_of(state)});
  for (const PendingErasure& erasure : state.erasures) add({erasure});
  for_each_table(state, [&]<class Row>(Table<Row>& table, auto store) {
    table.begin_scan([store, &section = tables_.emplace_back()](const Row& row) {
      store(row, [&](const Record& record) { section.add(record); });
    });
  });
}

Capture::~Capture() { detach(); }

bool Capture::step() {
  bool has_copied = false;
  if (state_ != nullptr) {
    for_each_table(*state_, [&](auto& table, const auto& /*store*/) {
      has_copied = has_copied || table.scan();
    });
  }
  if (!has_copied) detach();
  return has_copied;
}

void Capture::complete() {
  while (step()) {
  }
}

std::vector<std::string> Capture::take_blocks() {
  std::vector<std::string> all;
  others_.move_into(all);
  for (Section& section : tables_) section.move_into(all);
  return all;
}

void Capture::detach() {
  if (State* state = std::exchange(state_, nullptr))
    for_each_table(*state, [](auto& table, const auto& /*store*/) { table.end_scan(); });
}

void Capture::Section::add(const Record& record) {
  constexpr std::size_t block_bytes = 4000;
  if (last.size() > block_bytes) last.finish(blocks.emplace_back());
  last.add(record);
}

void Capture::Section::move_into(std::vector<std::string>& all) {
  std::ranges::move(blocks, std::back_inserter(all));
  if (last.size() > 0) last.finish(all.emplace_back());
}

}  // namespace partylog
