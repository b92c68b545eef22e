#include "projections/snapshot/rebuild.hpp"
#include "replay/copy/personal_text.hpp"
#include "replay/copy/rewriting.hpp"
#include "replay/history/empty_history.hpp"
#include "replay/history/search.hpp"

namespace partylog {
namespace {

class Eraser {
 public:
  Eraser(Log& log, PlayerId player) : player_(std::move(player)), personal_(log, player_) {
    random_bytes(key_);
    pseudonym_ = "erased-" + disguised("id");
  }

  const PlayerId& pseudonym() const { return pseudonym_; }

  void edit(Commit& commit) {
    const bool is_theirs = commit.request.actor == player_;
    scrub(commit.request, is_theirs);
    redact(commit.request.origin);
    for (Event& event : commit.events) scrub(event.change, is_theirs || names(event, player_));
    rename(commit);
  }

  void edit(Record& record) {
    scrub(record.content, names(record, player_));
    rename(record);
    auto* receipt = std::get_if<Receipt>(&record.content);
    if (receipt == nullptr || !receipt->party) return;
    Party party = *receipt->party;
    scrub(party, false);
    rename(party);
    receipt->party = std::make_shared<Party>(std::move(party));
  }

 private:
  /// Equal texts get equal disguises, so that the copy still leads to the same decisions.
  std::string disguised(std::string_view text) const {
    constexpr std::size_t kept_bytes = 8;
    const Hash hash = sha256({as_text(key_), text});
    return text.empty() ? "" : to_hex(std::span{hash}.first(kept_bytes));
  }

  void rename(auto& value) const {
    for_each_of<PlayerId>(value, [&](PlayerId& id) {
      if (id == player_) id = pseudonym_;
    });
  }

  void redact(std::string& text) const { text = personal_.redacted(std::move(text)); }

  /// Treats each text field in `value` as its kind says. `is_theirs` says whether `value` is the
  /// player's own.
  template <class T>
  void scrub(T& value, bool is_theirs) {
    if constexpr (is_a<T, std::variant>) {
      std::visit([&](auto& held) { scrub(held, is_theirs); }, value);
    } else if constexpr (is_a<T, std::optional>) {
      if (value) scrub(*value, is_theirs);
    } else if constexpr (is_a<T, std::vector>) {
      // Each element, such as a party's member, belongs to the player that it names.
      for (auto& element : value) scrub(element, names(element, player_));
    } else if constexpr (Described<T>) {
      for_each_field_and_kind(value, [&]<class Field, class Kind>(std::string_view /*name*/,
                                                                  Field& field, Kind /*kind*/) {
        if constexpr (is_text<Field>) {
          scrub_text<Kind::value.erasure>(field, is_theirs);
        } else {
          scrub(field, is_theirs);
        }
      });
    }
  }

  void scrub_map(TextMap& map, bool is_all_personal) const {
    const auto scrubbed = [&](const std::string& text) {
      return is_all_personal || personal_.is_personal(text) ? disguised(text) : text;
    };
    for (const auto& [key, value] : std::exchange(map, {})) map[scrubbed(key)] = scrubbed(value);
  }

  void scrub_map(std::shared_ptr<const TextMap>& map, bool is_all_personal) const {
    if (!map) return;
    auto copy = std::make_shared<TextMap>(*map);
    scrub_map(*copy, is_all_personal);
    map = std::move(copy);
  }

  template <TextErasure How, class Field>
  void scrub_text(Field& field, bool is_theirs) {
    if constexpr (How == TextErasure::disguise_personal || How == TextErasure::disguise_own_map) {
      scrub_map(field, is_theirs && How == TextErasure::disguise_own_map);
    } else if constexpr (How == TextErasure::drop_own) {
      if (is_theirs) field = {};
    } else if constexpr (is_a<Field, std::vector>) {
      for (auto& element : field) scrub_text<How>(element, is_theirs);
    } else if constexpr (How == TextErasure::redact) {
      redact(field);
    } else if constexpr (How == TextErasure::disguise || How == TextErasure::disguise_own) {
      if (is_theirs || How == TextErasure::disguise) field = disguised(field);
    }
  }

  PlayerId player_;
  PersonalText personal_;
  PlayerId pseudonym_;
  Hash key_{};
};

bool is_in_base(Log& log, const PlayerId& player) {
  bool found = false;
  for_each_record(*beginning_of(log).state, [&](const Record& record) {
    const auto* receipt = std::get_if<Receipt>(&record.content);
    found = found || names(record, player) ||
            (receipt != nullptr && receipt->party && names(*receipt->party, player));
  });
  return found;
}

}  // namespace

Erasure erase(Log& log, const Location& destination, const PlayerId& player,
              const Progress& progress) {
  const Filter theirs{.player = player};
  if (History{log, theirs}.next() == nullptr && !is_in_base(log, player)) {
    throw InputError(explain_empty_history(log, theirs, TimeZone::named("UTC")));
  }
  Eraser eraser{log, player};
  const auto edit = [&](auto& value) { eraser.edit(value); };
  return {rewrite(log, destination, {edit, edit}, OnDamage::fail, Keep::beginning, progress),
          eraser.pseudonym()};
}

}  // namespace partylog
