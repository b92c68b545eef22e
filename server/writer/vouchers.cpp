#include "server/writer/vouchers.hpp"

namespace partylog::server {
namespace {

template <void (*Work)(Vouchers&, const Call&)>
Plan with_vouchers(const Call& call, const ReadContext& /*context*/) {
  return [&call](const WriterTools& tools) {
    Work(tools.vouchers, call);
    return Reply{};
  };
}

void vouch(Vouchers& vouchers, const Call& call) { vouchers.add(call.key, call.player); }
void end_for_one(Vouchers& vouchers, const Call& call) {
  vouchers.remove(call.key, call.player, Duration{id_from(call.body)});
}
void end_for_all(Vouchers& vouchers, const Call& call) { vouchers.remove_all(call.key); }

}  // namespace

void Vouchers::add(const std::string& link, const PlayerId& player) {
  if (by_link_[link].insert(player).second) engine_.vouch_for(player);
}

void Vouchers::remove(const std::string& link, const PlayerId& player, Duration silence) {
  if (by_link_[link].erase(player) > 0) engine_.stop_vouching(player, engine_.now() - silence);
}

void Vouchers::remove_all(const std::string& link) {
  for (const PlayerId& player : by_link_[link]) engine_.stop_vouching(player, engine_.now());
  by_link_.erase(link);
}

const Service vouch_service{"vouch", with_vouchers<vouch>};
const Service silence_service{"silence", with_vouchers<end_for_one>};
const Service unlink_service{"unlink", with_vouchers<end_for_all>};

}  // namespace partylog::server
