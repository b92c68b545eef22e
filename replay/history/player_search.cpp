#include "replay/history/player_search.hpp"

#include <map>
#include <set>

#include <fmt/format.h>

#include "log/codec/hash.hpp"
#include "log/text/text.hpp"
#include "replay/history/directory.hpp"

namespace partylog {
namespace {

/// How well an id or a name fits the text, the best first.
enum class Fit : std::uint8_t { id_as_typed, name_as_typed, whole, start, inside };

/// The order of the answer. Of two names that fit alike, more of the shorter one was typed.
template <class Form>
using NameRank = std::tuple<Fit, std::size_t, Form>;

/// Text that sorts as `rank` does. With an id after it, it is that player's *place* in the answer.
template <class Form>
std::string place_of(const NameRank<Form>& rank, std::string_view id = {}) {
  const auto& [fit, size, form] = rank;
  return fmt::format("{}{:04x}{}{}", static_cast<int>(fit), size, to_hex(as_bytes(form)),
                     to_hex(as_bytes(id)));
}
std::string start_of(Fit fit) { return fmt::to_string(static_cast<int>(fit)); }
/// After the place of a name, it is past the places of all its players. Alone, it is past all.
constexpr const char* past_all_ids = "z";

class Sought {
 public:
  explicit Sought(std::string_view text) : typed_(trimmed(text)), form_(search_form(text)) {}

  const std::string& typed() const { return typed_; }
  const std::string& form() const { return form_; }

  /// `name` is a `search_form` that has `form` in it.
  NameRank<std::string_view> rank_of(std::string_view name) const {
    if (name.starts_with(form_))
      return {name.size() == form_.size() ? Fit::whole : Fit::start, name.size(), name};
    return {Fit::inside, name.size(), name};
  }

  /// Empty if `entry` does not match.
  std::optional<std::string> place_for(const NameOf& entry) const {
    const bool is_id = entry.name.empty();
    const std::string& text = is_id ? entry.player.str() : entry.name;
    const std::string form = search_form(text);
    const bool has_part = !is_id && !form_.empty() && form.find(form_) != std::string::npos;
    if (form != form_ && !has_part) return std::nullopt;
    auto rank = rank_of(form);
    if (trimmed(text) == typed_)
      std::get<Fit>(rank) = is_id ? Fit::id_as_typed : Fit::name_as_typed;
    return place_of(rank, entry.player);
  }

  /// The best place of any of their entries.
  std::optional<std::string> place_for(const KnownPlayer& player) const {
    std::optional<std::string> best = place_for(NameOf{player.id, {}});
    for (const NameUse& use : player.names) {
      auto place = place_for(NameOf{player.id, use.name});
      if (place && (!best || *place < *best)) best = std::move(place);
    }
    return best;
  }

  bool is_part_of(const KnownPlayer& player) const {
    return search_form(player.id) != form_ &&
           std::ranges::none_of(player.names,
                                [&](const NameUse& use) { return search_form(use.name) == form_; });
  }

 private:
  std::string typed_;
  std::string form_;
};

/// Gives the matching entries in the order of their places. It keeps only the best few of the
/// index's names, and asks whose they are only when their turn comes.
class MatchingEntries {
 public:
  struct Entry {
    std::string place;
    PlayerId player;
  };

  MatchingEntries(PlayerDirectory& directory, const Sought& sought, std::size_t expected,
                  std::string_view after)
      : index_(directory.index()),
        sought_(sought),
        after_(after),
        names_after_(std::max(after_, sought.form().empty() ? past_all_ids : start_of(Fit::start))),
        batch_(std::min(expected, most_expected) + spare_names) {
    directory.for_each_uncovered([&](const NameOf& entry) { offer(entry); });
    offer_all(index_layout::by_player(sought.typed()));
    offer_all(index_layout::by_name(sought.typed()));
  }

  std::optional<Entry> next() {
    while (waiting_.empty() || waiting_.begin()->first > first_unasked()) {
      if (!names_.empty()) {
        auto name = names_.extract(names_.begin());
        offer_all(index_layout::by_listed_name(std::get<std::string>(std::move(name.value()))));
      } else if (names_after_ < past_all_ids) {
        read_names();
      } else {
        break;
      }
    }
    if (waiting_.empty()) return std::nullopt;
    auto first = waiting_.extract(waiting_.begin());
    after_ = first.key();
    return Entry{after_, std::move(first.mapped())};
  }

 private:
  static constexpr std::size_t most_expected = 10'000;
  /// A name may lead only to players who have a better one.
  static constexpr std::size_t spare_names = 32;

  void offer(const NameOf& entry) {
    if (auto place = sought_.place_for(entry); place && *place > after_)
      waiting_.emplace(*std::move(place), entry.player);
  }

  void offer_all(const index_layout::Lookup& lookup) {
    for (const NameOf& entry : index_.entries(lookup)) offer(entry);
  }

  /// No entry of a name that has not been looked up comes before this place.
  std::string first_unasked() const {
    return names_.empty() ? names_after_ : place_of(*names_.begin());
  }

  /// Most pages are filled by names that start with the text, and then the others are never read.
  void read_names() {
    const Fit fit = names_after_ < start_of(Fit::inside) ? Fit::start : Fit::inside;
    const auto where = fit == Fit::start ? name_list::Where::start : name_list::Where::anywhere;
    index_.search_names(sought_.form(), where, [&](std::string_view name) {
      const NameRank<std::string_view> rank = sought_.rank_of(name);
      if (std::get<Fit>(rank) != fit || (names_.size() == batch_ && rank >= *names_.rbegin()) ||
          place_of(rank) + past_all_ids <= names_after_)
        return;
      names_.emplace(rank);
      if (names_.size() > batch_) names_.erase(std::prev(names_.end()));
    });
    if (names_.size() < batch_) {
      names_after_ = fit == Fit::start ? start_of(Fit::inside) : past_all_ids;
      return;
    }
    names_after_ = place_of(*names_.rbegin()) + past_all_ids;
    batch_ *= 4;
  }

  Index& index_;
  const Sought& sought_;
  /// By their places, which are all past `after_`.
  std::map<std::string, PlayerId> waiting_;
  std::string after_;
  /// The best of the index's names that have the text as a part, and whose turn has not come.
  std::set<NameRank<std::string>> names_;
  /// The names past this place have not been read.
  std::string names_after_;
  std::size_t batch_;
};

}  // namespace

FoundPlayers find_players(Log& log, std::string_view text, std::size_t limit,
                          std::string_view after) {
  const Sought sought{text};
  return from_directory(log, [&](PlayerDirectory& directory) {
    FoundPlayers found;
    std::string last;
    for (MatchingEntries entries{directory, sought, limit, after}; auto entry = entries.next();) {
      std::optional<KnownPlayer> player = directory.describe(entry->player);
      if (!player || sought.place_for(*player) != entry->place) continue;
      if (found.players.size() == limit) {
        found.rest = last;
        break;
      }
      player->is_partial_match = sought.is_part_of(*player);
      found.players.push_back(*std::move(player));
      last = std::move(entry->place);
    }
    return found;
  });
}

}  // namespace partylog
