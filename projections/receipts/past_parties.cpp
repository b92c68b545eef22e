#include "projections/receipts/past_parties.hpp"

#include <ranges>

#include <boost/endian/arithmetic.hpp>

#include "projections/receipts/undo.hpp"

namespace partylog {
namespace {

/// A place is its page's number times this, plus its offset. A step may run on past that.
constexpr std::uint64_t page_bytes = 1U << 15U;
constexpr std::uint64_t usual_step = 256;
/// A longer trail ends in a whole copy, which bounds the work of a retry.
constexpr unsigned most_steps = 1024;

/// A step begins with this, and its undo follows. It is twice the distance to the next step, or 0
/// if the undo is from a blank party. In the last step so far it is twice the party's id, plus one.
using Link = boost::endian::little_uint48_t;

}  // namespace

struct PastParties::Page {
  UndoBuffer steps;
  Time until{};

  std::uint64_t link(std::uint64_t place) const {
    Link link;
    std::memcpy(link.data(), &steps.bytes.bytes()[place % page_bytes], sizeof link);
    return link;
  }
  void set_link(std::uint64_t place, Link link) {
    std::memcpy(steps.bytes.data() + place % page_bytes, link.data(), sizeof link);
  }
};

PastParties::PastParties(std::shared_ptr<State> state) : state_(std::move(state)) {
  state_->parties.watch([this](const PartyRecord& party) { before_change(party); });
}

PastParties::~PastParties() {
  state_->parties.watch({});
  state_->parties.for_each([](const PartyRecord& party) { party.trail = {}; });
}

void PastParties::before_change(const PartyRecord& party) {
  if (!is_kept(party.trail)) return;
  if (changes_ == changed_.size()) changed_.emplace_back();
  Changed& changed = changed_[changes_++];
  changed.before = party;
  changed.trail = std::exchange(party.trail, {});
}

void PastParties::end_commit() {
  first_new_ = UINT64_MAX;
  const Time until = state_->retries_end.value_or(Time{});
  for (auto& [before, trail] : std::span{changed_}.first(std::exchange(changes_, 0))) {
    if (until > state_->time) {
      const PartyRecord* after = state_->parties.find(before.id);
      if (trail.steps >= most_steps) after = nullptr;
      trail = extend(trail, before, after, until);
      if (after != nullptr) after->trail = trail;
    }
    before.data = before.tags = nullptr;
    for (Member& member : before.members) member.data = nullptr;
  }
  // A change of rules can touch every party.
  if (constexpr std::size_t usual = 4; changed_.size() > usual) changed_ = {};
  if (!pages_.empty() && pages_.front()->until <= state_->time) {
    pages_.pop_front();
    ++first_page_;
  }
}

PastParties::Place PastParties::remember(const PartyRecord& party) {
  // An older step may be freed too soon.
  if (party.trail.place < first_new_) {
    const Time until = state_->retries_end.value_or(Time{});
    if (party.trail.steps >= most_steps)
      extend(std::exchange(party.trail, {}), party, nullptr, until);
    party.trail = extend(party.trail, party, &party, until);
  }
  return Place{party.trail.place.value()};
}

PastParties::Place PastParties::remember_copy(const Party& party, Time until) {
  const Trail trail = extend({}, party, &party, until);
  extend(trail, party, nullptr, until);
  return Place{trail.place.value()};
}

std::shared_ptr<const Party> PastParties::recall(Place place) const {
  std::vector<std::uint64_t> later;
  auto step = static_cast<std::uint64_t>(place);
  std::uint64_t link = 0;
  while ((link = page_at(step).link(step)) != 0 && link % 2 == 0) later.push_back(step += link / 2);
  const Party* last = state_->parties.find(static_cast<PartyId>(link / 2));
  auto party = std::make_shared<Party>(last != nullptr ? *last : Party{});
  for (const std::uint64_t undone : later | std::views::reverse)
    page_at(undone).steps.apply(undone % page_bytes + sizeof(Link), *party);
  return party;
}

void PastParties::prefetch(const PartyRecord& party) const {
  if (const Trail trail = party.trail; is_kept(trail))
    prefetch_memory(page_at(trail.place).steps.bytes.data() + trail.place % page_bytes);
}

Trail PastParties::extend(Trail trail, const Party& before, const Party* after, Time until) {
  static const Party blank;
  if (pages_.empty() || pages_.back()->steps.bytes.bytes().size() >= page_bytes) {
    if (!pages_.empty()) pages_.back()->steps.shrink_to_fit();
    pages_.emplace_back(std::make_unique<Page>())->steps.bytes.make_room(page_bytes + usual_step);
  }
  Page& page = *pages_.back();
  page.until = std::max(page.until, until);
  const std::uint64_t place =
      (first_page_ + pages_.size() - 1) * page_bytes + page.steps.bytes.bytes().size();
  prefetch_for_appends(page.steps.bytes.bytes());
  first_new_ = std::min(first_new_, place);
  page.steps.bytes.put(std::string_view{"\0\0\0\0\0\0", sizeof(Link)});
  if (after != nullptr) page.set_link(place, 2 * static_cast<std::uint64_t>(after->id) + 1);
  page.steps.add(before, after != nullptr ? *after : blank);
  if (!is_kept(trail)) return {place, 1};
  page_at(trail.place).set_link(trail.place, 2 * (place - trail.place));
  return {place, static_cast<std::uint16_t>(trail.steps + 1)};
}

bool PastParties::is_kept(Trail trail) const { return trail.place / page_bytes >= first_page_; }

PastParties::Page& PastParties::page_at(std::uint64_t place) const {
  return *pages_[place / page_bytes - first_page_];
}

}  // namespace partylog
