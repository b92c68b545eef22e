#pragma once

#include <functional>
#include <vector>

#include "projections/snapshot/records.hpp"
#include "projections/snapshot/snapshot.hpp"

namespace partylog {

/// A packed copy of a state at one position. It is taken a record at a time while the state goes on
/// changing, so that no command waits for it. Once complete, it can go to another thread.
class Capture {
 public:
  /// Whether starting one would be quick. The records that expire are copied all at once.
  static bool can_start(const State& state);

  /// `state` must be between commits, and must last until `step` returns false or the capture is
  /// destroyed. There can be one capture of it at a time.
  explicit Capture(State& state);
  ~Capture();
  Capture(const Capture&) = delete;
  Capture& operator=(const Capture&) = delete;

  /// Copies one more record. False once it is complete.
  bool step();

  /// Of its head, only the position is set.
  const SnapshotHeader& header() const { return header_; }
  /// Visits the records of a complete capture, in an order that `restore` accepts.
  void for_each_record(const std::function<void(Record)>& visit) const;

 private:
  class Section;
  template <class Stored>
  class SectionOf;

  void detach();

  State* state_;
  SnapshotHeader header_;
  Globals globals_;
  std::vector<std::unique_ptr<Section>> sections_;
  std::vector<Record> others_;
};

}  // namespace partylog
