#include "projections/receipts/past_parties.hpp"

#include <map>
#include <ranges>

#include <boost/endian/arithmetic.hpp>

#include "projections/receipts/undo.hpp"
#include "projections/state/party_change.hpp"

namespace partylog {
namespace {

/// A place is its page's number times this, plus its offset. A step may run on past that.
constexpr std::uint64_t page_bytes = 1U << 15U;
constexpr std::uint64_t usual_step = 256;
/// A longer trail ends in a whole copy, which bounds the work of a retry.
constexpr unsigned most_steps = 1024;

/// A step begins with this, and its undo follows. It is twice the zigzag of the way to the next
/// step, or 0 if the undo is from a blank party. In the last step so far it is twice the party's
/// id, plus one.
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
    before.data = before.tags = before.host_data = nullptr;
    for (Member& member : before.members) member.data = member.host_data = nullptr;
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

std::vector<std::optional<PastParties::Place>> PastParties::remember(
    std::span<const Receipt* const> receipts) {
  struct Later {
    Party party;
    std::uint64_t place = 0;
    unsigned steps = 0;
  };
  std::map<Position, Later> by_position;
  std::vector<std::optional<Place>> places(receipts.size());
  for (std::size_t index = receipts.size(); index-- > 0;) {
    const Receipt& receipt = *receipts[index];
    if (!receipt.party) continue;
    const auto found = by_position.extract(receipt.changed_from.value_or(Position{}));
    const Later* later = found ? &found.mapped() : nullptr;
    Party party =
        later != nullptr ? changed(later->party, {*receipt.party, receipt.left}) : *receipt.party;
    if (later != nullptr && later->steps >= most_steps) later = nullptr;
    const std::uint64_t back =
        add_step(party, later != nullptr ? &later->party : nullptr, receipt.until);
    if (later != nullptr) link(back, later->place);
    const std::uint64_t start = add_step(party, &party, receipt.until);
    link(start, back);
    places[index] = Place{start};
    by_position[receipt.position] = {std::move(party), start,
                                     later != nullptr ? later->steps + 2 : 2};
  }
  return places;
}

std::shared_ptr<const Party> PastParties::recall(Place place) const {
  std::vector<std::uint64_t> later;
  auto step = static_cast<std::uint64_t>(place);
  std::uint64_t way = 0;
  while ((way = page_at(step).link(step)) != 0 && way % 2 == 0)
    later.push_back(step += packing::unzigzag(way / 2));
  const Party* last = state_->parties.find(static_cast<PartyId>(way / 2));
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
  const std::uint64_t place = add_step(before, after, until);
  if (!is_kept(trail)) return {place, 1};
  link(trail.place, place);
  return {place, static_cast<std::uint16_t>(trail.steps + 1)};
}

std::uint64_t PastParties::add_step(const Party& before, const Party* after, Time until) {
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
  return place;
}

void PastParties::link(std::uint64_t step, std::uint64_t next) {
  page_at(step).set_link(step, 2 * packing::zigzag(next - step));
}

bool PastParties::is_kept(Trail trail) const { return trail.place / page_bytes >= first_page_; }

PastParties::Page& PastParties::page_at(std::uint64_t place) const {
  return *pages_[place / page_bytes - first_page_];
}

}  // namespace partylog
