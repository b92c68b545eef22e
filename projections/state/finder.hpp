#pragma once

#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <tuple>
#include <utility>

#include <boost/unordered/unordered_flat_map.hpp>

#include <partylog/projections/party.hpp>

namespace partylog {

/// An index of the parties that `View::find` can show, by tag and by free seats.
class Finder {
 public:
  /// What a party is indexed under.
  struct Keys {
    int free_seats{};
    bool is_open = false;
    std::shared_ptr<const TextMap> tags{};

    friend bool operator==(const Keys&, const Keys&) = default;
  };
  using Visit = std::function<bool(PartyId id, int free_seats)>;

  /// Adds the party, or moves it. Empty `keys` take it out.
  void set(PartyId id, const std::optional<Keys>& keys);
  std::optional<Keys> keys_of(PartyId id) const;
  std::size_t size() const { return keys_.size(); }

  /// Visits, in the search's order and for as long as `visit` returns true, the parties of its page
  /// and later ones that have enough seats, and that are `among` those or else meet the rarest of
  /// its conditions.
  void for_each_candidate(const PartySearch& search, const Visit& visit,
                          const std::optional<std::set<PartyId>>& among = {}) const;

 private:
  struct Postings {
    std::size_t size = 0;
    std::map<int, std::set<PartyId>> by_free_seats;

    void add(PartyId id, int free_seats);
    void remove(PartyId id, int free_seats);
  };
  /// No party is in two of them.
  using Sources = std::vector<const Postings*>;

  /// Calls `edit` with each of the postings that `keys` belong in, and drops those that it empties.
  void edit_postings(const Keys& keys, const auto& edit);
  /// Null if no party has the tag.
  const Postings* postings_of(const TextMap::value_type& tag) const;
  /// They may reach a little beyond it. Empty if it would take too many.
  std::optional<Sources> covering(const std::string& key, const TagRange& range) const;
  Sources rarest(const PartySearch& search) const;

  boost::unordered_flat_map<PartyId, Keys> keys_;
  Postings all_;
  Postings open_;
  // Each tag is in one of these two.
  boost::unordered_flat_map<std::pair<std::string, std::string>, Postings> by_text_;
  /// By key, precision, and the number rounded to that. A range of any width then has a precision
  /// at which few postings cover it.
  std::map<std::tuple<std::string, int, double>, Postings> by_number_;
};

}  // namespace partylog
