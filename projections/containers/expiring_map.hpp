#pragma once

#include <set>
#include <string>
#include <string_view>
#include <utility>

#include <partylog/log/time.hpp>

#include "projections/containers/table.hpp"

namespace partylog {

/// A map whose values expire with time alone, without an event. An expired value is never found, so
/// the moment at which its memory is freed cannot affect a decision.
template <class Value>
class ExpiringMap {
 public:
  struct Record {
    std::string id;
    Time until;
    Value value;
  };

  const Value* find(std::string_view key, Time now) const {
    const Record* record = records_.find(key);
    return record != nullptr && now < record->until ? &record->value : nullptr;
  }

  /// Sets `key` to expire at `until`, and returns its value. That is a new value if the key was
  /// absent, but may be an expired one that has not been freed yet.
  Value& keep(std::string_view key, Time until) {
    Record* record = records_.edit(key);
    if (record == nullptr) {
      record = records_.insert({std::string{key}, until, {}});
    } else if (record->until == until) {
      return record->value;
    } else {
      by_time_.erase({std::exchange(record->until, until), record->id});
    }
    by_time_.emplace_hint(by_time_.end(), until, record->id);
    return record->value;
  }

  void erase(std::string_view key) {
    const Record* record = records_.find(key);
    if (record == nullptr) return;
    by_time_.erase({record->until, record->id});
    records_.erase(key);
  }

  void clear() {
    by_time_.clear();
    records_.clear();
  }

  /// Frees a bounded number of expired values, so that the first commit after a quiet period is not
  /// slow.
  void sweep(Time now) {
    constexpr int most = 64;
    for (int freed = 0; freed < most && !by_time_.empty() && by_time_.begin()->first <= now;
         ++freed) {
      records_.erase(by_time_.extract(by_time_.begin()).value().second);
    }
  }

  /// Calls `visit(key, value)` in key order.
  void for_each_live(Time now, auto visit) const {
    for (const Record* record : records_.sorted()) {
      if (now < record->until) visit(record->id, record->value);
    }
  }

  std::size_t size() const { return records_.size(); }

  /// For scanning, and for changing a value in place. It also holds the expired values that have
  /// not been freed yet.
  Table<Record>& table() { return records_; }
  const Table<Record>& table() const { return records_; }

 private:
  Table<Record> records_;
  std::set<std::pair<Time, std::string_view>> by_time_;
};

}  // namespace partylog
