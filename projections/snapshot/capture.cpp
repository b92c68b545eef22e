#include "projections/snapshot/capture.hpp"

#include "projections/containers/packed_values.hpp"

namespace partylog {

/// The records of one table.
class Capture::Section {
 public:
  virtual ~Section() = default;
  virtual void for_each_record(const std::function<void(Record)>& visit) const = 0;
};

template <class Stored>
class Capture::SectionOf final : public Section {
 public:
  explicit SectionOf(Time time) : last_(time) {}

  void add(const Stored& record) {
    // In parts, since growing one large block would stall a game frame.
    constexpr std::size_t part_bytes = 16'000;
    if (last_.end() > part_bytes) parts_.push_back(last_.take());
    last_.add(record);
  }

  void for_each_record(const std::function<void(Record)>& visit) const override {
    if constexpr (std::is_same_v<Stored, PendingInvite>) {
      // Restoring them in order keeps each list of invites oldest first.
      std::vector<Stored> invites;
      unpack([&](Stored invite) { invites.push_back(std::move(invite)); });
      std::ranges::sort(invites, {}, &Stored::id);
      for (Stored& invite : invites) visit({std::move(invite)});
    } else {
      unpack([&](Stored record) { visit({std::move(record)}); });
    }
  }

 private:
  void unpack(const auto& take) const {
    const auto unpack_part = [&](const PackedValues& part) {
      for (std::size_t offset = 0; offset < part.end();) {
        Stored record;
        offset = part.read(offset, record);
        take(std::move(record));
      }
    };
    std::ranges::for_each(parts_, unpack_part);
    unpack_part(last_);
  }

  std::vector<PackedValues> parts_;
  PackedValues last_;
};

bool Capture::can_start(const State& state) {
  constexpr std::size_t most_expiring = 1000;
  std::size_t expiring = state.size();
  for_each_table(state, [&](const auto& table) { expiring -= table.size(); });
  return expiring <= most_expiring;
}

Capture::Capture(State& state)
    : state_(&state),
      header_(header_of(state, {.position = state.position})),
      globals_{state.rules, state.last} {
  for_each_other_record(state, [&](Record record) { others_.push_back(std::move(record)); });
  for_each_table(state, [&]<class Kind>(Table<Kind>& table) {
    using Stored = decltype(stored(std::declval<const Kind&>()));
    auto section = std::make_unique<SectionOf<Stored>>(state.time);
    table.begin_scan([to = section.get()](const Kind& record) { to->add(stored(record)); });
    sections_.push_back(std::move(section));
  });
}

Capture::~Capture() { detach(); }

bool Capture::step() {
  bool has_copied = false;
  if (state_ != nullptr)
    for_each_table(*state_, [&](auto& table) { has_copied = has_copied || table.scan(); });
  if (!has_copied) detach();
  return has_copied;
}

void Capture::for_each_record(const std::function<void(Record)>& visit) const {
  visit({globals_});
  for (const auto& section : sections_) section->for_each_record(visit);
  for (const Record& record : others_) visit(record);
}

void Capture::detach() {
  if (State* state = std::exchange(state_, nullptr))
    for_each_table(*state, [](auto& table) { table.end_scan(); });
}

}  // namespace partylog
