#include "projections/erasure/eraser.hpp"

namespace partylog {
namespace {

bool is_in_word(std::string_view text, std::size_t index) {
  return index < text.size() && std::isalnum(static_cast<unsigned char>(text[index])) != 0;
}

}  // namespace

Eraser::Eraser(const Forget& plan)
    : key_(plan.key),
      words_(plan.words.begin(), plan.words.end()),
      texts_(plan.texts.begin(), plan.texts.end()) {
  players_.add(plan.players);
  for (const std::string_view word : words_) word_sizes_.insert(word.size());
}

PlayerId Eraser::pseudonym_of(const PlayerId& player) const {
  return "erased-" + disguised("\t" + player.str());
}

bool Eraser::is_personal(std::string_view text) const {
  return has_word(text) || texts_.contains(text);
}

bool Eraser::has_word(std::string_view text) const {
  for (std::size_t start = 0; start < text.size(); ++start) {
    if (word_at(text, start) > 0) return true;
  }
  return false;
}

std::string Eraser::disguised(std::string_view text) const {
  constexpr std::size_t kept_bytes = 8;
  const Hash hash = sha256({key_, text});
  return to_hex(std::span{hash}.first(kept_bytes));
}

std::size_t Eraser::word_at(std::string_view text, std::size_t start) const {
  if (is_in_word(text, start - 1)) return 0;
  for (const std::size_t size : word_sizes_) {
    if (start + size <= text.size() && !is_in_word(text, start + size) &&
        words_.contains(text.substr(start, size)))
      return size;
  }
  return 0;
}

void Eraser::redact(std::string& text) {
  constexpr std::string_view blank = "[erased]";
  for (std::size_t start = 0; start < text.size(); ++start) {
    const std::size_t size = word_at(text, start);
    if (size == 0) continue;
    text.replace(start, size, blank);
    start += blank.size() - 1;
    has_changed_ = true;
  }
}

void Eraser::disguise(std::string& text) {
  if (text.empty()) return;
  text = disguised(text);
  has_changed_ = true;
}

void Eraser::rename(auto& value) {
  for_each_of<PlayerId>(value, [&](PlayerId& id) {
    if (!players_.contains(id)) return;
    id = pseudonym_of(id);
    has_changed_ = true;
  });
}

void Eraser::scrub_map(TextMap& map, bool is_all_personal) {
  const auto scrubbed = [&](std::string text) {
    if (is_all_personal || is_personal(text)) disguise(text);
    return text;
  };
  for (const auto& [key, value] : std::exchange(map, {})) map[scrubbed(key)] = scrubbed(value);
}

void Eraser::scrub_map(std::shared_ptr<const TextMap>& map, bool is_all_personal) {
  if (!map) return;
  auto copy = std::make_shared<TextMap>(*map);
  scrub_map(*copy, is_all_personal);
  map = std::move(copy);
}

template <TextErasure How, class Field>
void Eraser::scrub_text(Field& field, bool is_theirs) {
  if constexpr (How == TextErasure::disguise_personal || How == TextErasure::disguise_own_map) {
    scrub_map(field, is_theirs && How == TextErasure::disguise_own_map);
  } else if constexpr (How == TextErasure::drop_own) {
    if (is_theirs) field = {};
  } else if constexpr (is_a<Field, std::vector>) {
    for (auto& element : field) scrub_text<How>(element, is_theirs);
  } else if constexpr (How == TextErasure::redact) {
    redact(field);
  } else if constexpr (How == TextErasure::disguise || How == TextErasure::disguise_own) {
    if (is_theirs || How == TextErasure::disguise) disguise(field);
  }
}

/// Treats each text field in `value` as its kind says. `is_theirs` says whether `value` is an
/// erased player's own.
template <class T>
void Eraser::scrub(T& value, bool is_theirs) {
  if constexpr (is_a<T, std::variant>) {
    std::visit([&](auto& held) { scrub(held, is_theirs); }, value);
  } else if constexpr (is_a<T, std::optional>) {
    if (value) scrub(*value, is_theirs);
  } else if constexpr (is_a<T, std::vector>) {
    // Each element, such as a party's member, belongs to the player that it names.
    for (auto& element : value) scrub(element, players_.is_named_in(element));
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

bool Eraser::edit(Commit& commit) {
  has_changed_ = false;
  const bool is_theirs = players_.contains(commit.request.actor);
  scrub(commit.request, is_theirs);
  redact(commit.request.origin);
  if (has_word(commit.request.request_id)) disguise(commit.request.request_id);
  for (Event& event : commit.events) scrub(event.change, is_theirs || players_.is_named_in(event));
  rename(commit);
  return has_changed_;
}

void Eraser::edit(Record& record) {
  scrub(record.content, players_.is_named_in(record));
  rename(record);
  auto* receipt = std::get_if<Receipt>(&record.content);
  if (receipt == nullptr) return;
  if (has_word(receipt->request_id)) disguise(receipt->request_id);
  receipt->fingerprint = {};
  if (!receipt->party) return;
  Party party = *receipt->party;
  scrub(party, false);
  rename(party);
  receipt->party = std::make_shared<Party>(std::move(party));
}

}  // namespace partylog
