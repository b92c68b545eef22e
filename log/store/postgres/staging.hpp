#pragma once

#include "log/store/postgres/realm.hpp"

namespace partylog::postgres {

/// A realm under a hidden name that no user can give. Publishing renames it to the destination.
class StagedRealm final : public Staging {
 public:
  explicit StagedRealm(const Location& destination);
  ~StagedRealm() override;
  StagedRealm(const StagedRealm&) = delete;
  StagedRealm& operator=(const StagedRealm&) = delete;

  std::shared_ptr<Log> open(Access access) override;
  void publish() override;

 private:
  std::string name_;
  Realm staged_;
};

}  // namespace partylog::postgres
