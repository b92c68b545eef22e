#pragma once

#include <bitset>
#include <map>
#include <mutex>
#include <optional>

#include "log/codec/hash.hpp"
#include "server/config.hpp"

namespace partylog::server {

/// What a key of the backend may do. `admin` includes the others.
enum class Scope : std::uint8_t { read, matchmaking, support, admin };
inline constexpr std::array<std::string_view, 4> scope_names{"read", "matchmaking", "support",
                                                             "admin"};

struct AdminKey {
  /// Empty for the key from the environment.
  std::string name{};
  std::bitset<scope_names.size()> scopes{};

  bool has(Scope scope) const {
    return scopes[static_cast<std::size_t>(scope)] ||
           scopes[static_cast<std::size_t>(Scope::admin)];
  }
};

/// The keys of the admin routes: the one from the environment, and those in the file of
/// `--admin-keys`. Any thread may call `find`.
class AdminKeys {
 public:
  /// `keys` must outlive it. It has none until `load` is called.
  explicit AdminKeys(const Keys& keys) : given_(keys) {}

  /// Takes the text of the file, in place of any earlier one. If it throws an `InputError`, which
  /// shows no key, nothing has changed.
  void load(std::string_view text);

  /// The one that an `Authorization` header carries.
  std::optional<AdminKey> find(std::string_view authorization) const;

 private:
  using ByHash = std::map<Hash, AdminKey>;

  void add_line(std::string_view line, ByHash& keys) const;

  const Keys& given_;
  mutable std::mutex mutex_;
  /// So the time of a search reveals nothing about a key.
  ByHash by_hash_;
};

}  // namespace partylog::server
