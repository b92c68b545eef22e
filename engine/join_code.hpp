#pragma once

#include <string>
#include <string_view>

#include "log/codec/hash.hpp"
#include "projections/state/state.hpp"

namespace partylog {

/// Crockford Base32: each character holds 5 bits of `random`.
std::string make_join_code(const Hash& random, int length);

/// The unkeyed hash of a code. Common typing mistakes do not change it.
std::string hash_join_code(std::string_view typed);

/// The unkeyed hash of a join's `source`. An empty source stays empty.
std::string hash_source(std::string_view source);

/// The hash that the log stores in place of a code: the keyed one, unless a live code from an older
/// format has the unkeyed one.
std::string stored_code_hash(const State& state, const Secret& key, const std::string& unkeyed);

/// Turns a join's unkeyed hashes into those that the log stores.
void key_hashes(Join& join, const State& state, const Secret& key);

}  // namespace partylog
