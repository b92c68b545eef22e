#pragma once

#include <map>
#include <string>

#include <boost/unordered/unordered_flat_set.hpp>

#include "server/api/plan.hpp"

namespace partylog::server {

/// The players whose heartbeats each edge hears in the writer's place, by the edge's link.
class Vouchers {
 public:
  /// `engine` must outlive it.
  explicit Vouchers(Engine& engine) : engine_(engine) {}

  void add(const std::string& link, const PlayerId& player);
  void remove(const std::string& link, const PlayerId& player, Duration silence);
  /// Gives each of its players a whole timeout, since they may have been heard just now.
  void remove_all(const std::string& link);

 private:
  Engine& engine_;
  std::map<std::string, boost::unordered_flat_set<PlayerId, std::hash<PlayerId>>> by_link_;
};

// The owner's end of a link sets the `key` of these calls to the link's name.

extern const Service vouch_service;
/// The call's `body` is for how many milliseconds its player has been silent.
extern const Service silence_service;
extern const Service unlink_service;

}  // namespace partylog::server
