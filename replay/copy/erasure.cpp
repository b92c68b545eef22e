#include <set>

#include "projections/snapshot/rebuild.hpp"
#include "replay/copy/rewriting.hpp"
#include "replay/history/empty_history.hpp"
#include "replay/history/search.hpp"

namespace partylog {
namespace {

bool is_in_word(std::string_view text, std::size_t index) {
  return index < text.size() && std::isalnum(static_cast<unsigned char>(text[index])) != 0;
}

class Eraser {
 public:
  explicit Eraser(PlayerId player) : player_(std::move(player)), words_{player_.str()} {
    random_bytes(key_);
    pseudonym_ = "erased-" + disguised("id");
  }

  const PlayerId& pseudonym() const { return pseudonym_; }

  void edit(Commit& commit) {
    Request& request = commit.request;
    const bool is_theirs = request.actor == player_;
    if (is_theirs) {
      request.request_id = disguised(request.request_id);
      request.origin = disguised(request.origin);
    }
    redact(request.origin);
    std::visit([&](auto& command) { scrub(command, is_theirs); }, request.command);
    for (Event& event : commit.events) {
      std::visit([&](auto& change) { scrub(change, is_theirs || names(change, player_)); },
                 event.change);
    }
    rename(commit);
  }

  void edit(Record& record) {
    std::visit([&](auto& content) { scrub_record(content); }, record.content);
    rename(record);
  }

 private:
  /// The same text always gets the same disguise, so that the copy still decides the same.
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

  void redact(std::string& text) const {
    constexpr std::string_view blank = "[erased]";
    for (const std::string& word : words_) {
      for (std::size_t at = text.find(word); at != std::string::npos;
           at = text.find(word, at + 1)) {
        if (is_in_word(text, at - 1) || is_in_word(text, at + word.size())) continue;
        text.replace(at, word.size(), blank);
        at += blank.size() - 1;
      }
    }
  }

  /// By the names of fields, so that it covers commands and events that are added later.
  void scrub(auto& value, bool is_theirs) {
    if constexpr (requires { value.note; }) redact(value.note);
    // A source is shared with others, and an address can be found from its plain hash.
    if constexpr (requires { value.source; }) value.source = disguised(value.source);
    if (!is_theirs) return;
    if constexpr (requires { value.name; }) {
      if (!value.name.empty()) words_.insert(std::exchange(value.name, {}));
    }
    if constexpr (requires { value.session; }) value.session = disguised(value.session);
    if constexpr (requires { value.properties; }) value.properties = {};
  }

  void scrub_party(Party& party) {
    for (Member& member : party.members) scrub(member, member.id == player_);
  }

  template <class Kind>
  void scrub_record(Kind& content) {
    if constexpr (std::is_same_v<Kind, StoredParty>) {
      scrub_party(content.party);
    } else if constexpr (std::is_same_v<Kind, Receipt>) {
      if (content.actor == player_) content.request_id = disguised(content.request_id);
      if (!content.party) return;
      Party party = *content.party;
      scrub_party(party);
      rename(party);
      content.party = std::make_shared<Party>(std::move(party));
    } else {
      scrub(content, names(content, player_));
    }
    if constexpr (std::is_same_v<Kind, StoredPlayer>) {
      for (std::string& session : content.sessions)
        session = content.id == player_ ? disguised(session) : session;
    }
  }

  PlayerId player_;
  PlayerId pseudonym_;
  Hash key_{};
  /// Their id, and the names that they have gone by so far.
  std::set<std::string> words_;
};

bool is_in_base(Log& log, const PlayerId& player) {
  bool found = false;
  for_each_record(*beginning_of(log).state, [&](const Record& record) {
    const auto* receipt = std::get_if<Receipt>(&record.content);
    found = found || names(record, player) ||
            (receipt != nullptr && receipt->party && receipt->party->has(player));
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
  Eraser eraser{player};
  const auto edit = [&](auto& value) { eraser.edit(value); };
  return {rewrite(log, destination, {edit, edit}, OnDamage::fail, Keep::beginning, progress),
          eraser.pseudonym()};
}

}  // namespace partylog
