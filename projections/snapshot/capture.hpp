#pragma once

#include <deque>
#include <string>
#include <vector>

#include "log/codec/packing.hpp"
#include "projections/snapshot/records.hpp"
#include "projections/snapshot/snapshot.hpp"

namespace partylog {

/// The packed records of a state at one position, from which every snapshot is made. It can be
/// taken a record at a time while the state goes on changing, so that no command waits for it.
/// Once complete, it can go to another thread.
class Capture {
 public:
  /// `state` must be between commits, and must last until `step` returns false or the capture is
  /// destroyed. Another capture of it can begin meanwhile, if that one is completed at once. It
  /// leaves out the pruned receipts.
  explicit Capture(State& state);
  ~Capture();
  Capture(const Capture&) = delete;
  Capture& operator=(const Capture&) = delete;

  /// Copies one more record. False once it is complete.
  bool step();
  void complete();

  /// For a record that is in no table.
  void add(const Record& record) { others_.add(record); }

  /// Of its head, only the position is set.
  const SnapshotHeader& header() const { return header_; }

  /// The blocks of a complete capture, which is used up. Those of a table are together.
  std::vector<std::string> take_blocks();

 private:
  /// Its blocks are small, since one is decoded to read a single record.
  struct Section {
    std::vector<std::string> blocks;
    Packer last;

    void add(const Record& record);
    void move_into(std::vector<std::string>& all);
  };

  void detach();

  State* state_;
  SnapshotHeader header_;
  Section others_;
  std::deque<Section> tables_;
};

}  // namespace partylog
