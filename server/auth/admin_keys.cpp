#include "server/auth/admin_keys.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <fmt/ranges.h>

#include "log/describe/describe.hpp"
#include "log/requirements.hpp"
#include "log/text/text.hpp"
#include "server/auth/credentials.hpp"
#include "server/limits.hpp"

namespace partylog::server {

void AdminKeys::load(std::string_view text) {
  require(text.size() <= limits::keys_file_bytes, "it is longer than {} bytes",
          limits::keys_file_bytes);
  require(is_utf8(text), "it is not UTF-8; save it in that encoding");
  ByHash keys;
  if (!given_.admin.empty())
    keys[sha256({given_.admin})].scopes.set(static_cast<std::size_t>(Scope::admin));
  const std::vector<std::string> lines =
      absl::StrSplit(std::string{without_byte_order_mark(text)}, '\n');
  for (int number = 1; const std::string& line : lines)
    naming(fmt::format("line {}", number++), [&] { add_line(line, keys); });
  const std::scoped_lock lock{mutex_};
  by_hash_.swap(keys);
}

void AdminKeys::add_line(std::string_view line, ByHash& keys) const {
  std::vector<std::string> words =
      absl::StrSplit(std::string{line}, absl::ByAnyChar(" \t\r,"), absl::SkipEmpty());
  const auto is_comment = [](const std::string& word) { return word.starts_with('#'); };
  words.erase(std::ranges::find_if(words, is_comment), words.end());
  if (words.empty()) return;
  require(words.size() >= 3, "expected a name, its scopes and a key");

  // The words may be out of order, so no message shows one.
  AdminKey key{words.front()};
  const auto is_plain = [](unsigned char letter) {
    return absl::ascii_isalnum(letter) || letter == '-' || letter == '_' || letter == '.';
  };
  require(key.name.size() <= limits::key_name_bytes && std::ranges::all_of(key.name, is_plain),
          "a name has at most {} of a-z, A-Z, 0-9, _, . and -", limits::key_name_bytes);
  require(key.name != matcher_origin, "the name {} is the engine's own origin", matcher_origin);
  for (const std::string& word : std::span{words}.subspan(1, words.size() - 2)) {
    const auto* const scope = std::ranges::find(scope_names, lower_case(word));
    require(scope != scope_names.end(), "each scope is one of {}", fmt::join(scope_names, ", "));
    key.scopes.set(static_cast<std::size_t>(scope - scope_names.begin()));
  }
  const std::string& secret = words.back();
  require(secret.size() >= limits::shortest_key_bytes,
          "the key is shorter than {} bytes, and so might be guessed; 'openssl rand -hex 32' gives "
          "a safe one",
          limits::shortest_key_bytes);
  const auto is_it = [&](const Secret& other) { return is_key(secret, other); };
  const bool is_shared = std::ranges::any_of(given_.token_secrets, is_it) || is_it(given_.api) ||
                         is_it(given_.metrics) || is_it(given_.cluster) || is_it(given_.policy);
  require(!is_shared && keys.emplace(sha256({secret}), std::move(key)).second,
          "the key is also on another line or in the environment, so who has one has both");
}

std::optional<AdminKey> AdminKeys::find(std::string_view authorization) const {
  const Hash hash = sha256({trimmed(bearer_in(authorization))});
  const std::scoped_lock lock{mutex_};
  const auto found = by_hash_.find(hash);
  return found != by_hash_.end() ? std::optional{found->second} : std::nullopt;
}

}  // namespace partylog::server
