#pragma once

#include "log/store/postgres/realm.hpp"

namespace partylog::postgres {

/// Collects a rewrite in `partylog_frames`, under the bitwise complement of the realm's id.
/// Publishing moves the rows into the realm in one transaction.
class NewFrames final : public Rewrite {
 public:
  /// `holder` is the writer's name in the realm's row. Once it is not, nothing more is stored.
  NewFrames(Realm realm, std::string holder, const std::optional<Base>& base);
  ~NewFrames() override;
  NewFrames(const NewFrames&) = delete;
  NewFrames& operator=(const NewFrames&) = delete;

  void add(const Frame& frame) override;
  void publish() override;

 private:
  struct WaitingRow {
    Position last;
    Hash hash;
    std::string bytes;
  };

  void discard();
  void store_waiting();
  /// Runs `steps` as one transaction, unless the writer has been replaced.
  void run(std::vector<Statement> steps);

  Realm realm_;
  std::string holder_;
  std::vector<WaitingRow> waiting_;
  std::size_t waiting_bytes_ = 0;
  Position last_{};
};

}  // namespace partylog::postgres
