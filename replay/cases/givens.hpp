#pragma once

// A small state as a set of records that a case can add, replace and drop one by one.

#include <map>
#include <memory>
#include <string>

#include "log/json/json_reader.hpp"
#include "projections/snapshot/records.hpp"

namespace partylog {

/// By key. They have only what a decision can depend on, and nothing that follows from the others.
using Givens = std::map<std::string, Record>;

/// Such as `party 7` or `player ann`.
std::string key_of(const Record& record);

/// Does nothing for a record of which nothing would be left.
void add_given(Givens& givens, Record record);
Givens givens_of(const State& state);

/// Throws `InputError` if they contradict each other, or are more than `limits::case_records`.
std::shared_ptr<State> state_of(const Givens& givens, const Rules& rules, Time time);

/// In the order in which each comes after those that it depends on.
std::vector<const Givens::value_type*> in_order(const Givens& givens);

/// `{"given":"party","id":7,…}`, without the fields that have their default.
json::object given_json(const Record& record);
/// Throws `InputError`.
Record take_given(JsonReader& reader);

}  // namespace partylog
