#include "engine/pipeline/live_oracle.hpp"

#include "engine/join_code.hpp"
#include "engine/validation.hpp"
#include "projections/finding.hpp"

namespace partylog {
namespace {

/// Empty if there is no hook, or it throws.
template <class Hook>
std::optional<typename Hook::result_type> consult(CallbackGuard& guard, std::string_view name,
                                                  const Hook& hook, const auto&... subjects) {
  std::optional<typename Hook::result_type> answer;
  if (hook) guard.run(CallbackGuard::Inside::hook, name, [&] { answer = hook(subjects...); });
  return answer;
}

/// It takes the half of `bits` that a log's id does not show.
Secret hash_key_from(const Hash& bits) { return to_hex(std::span{bits}.last(bits.size() / 2)); }

}  // namespace

std::shared_ptr<const View::Blocks> blocks_of(const Hooks& hooks, CallbackGuard& guard) {
  if (!hooks.veto) return nullptr;
  return std::make_shared<View::Blocks>([&](const PlayerId& one, const PlayerId& other) {
    return consult(guard, "the veto hook", hooks.veto, one, other).value_or(true) ||
           consult(guard, "the veto hook", hooks.veto, other, one).value_or(true);
  });
}

void LiveOracle::begin_request(const Request& request, const Facts& given, Time now) {
  request_ = &request;
  given_ = &given;
  now_ = now;
  key_.reset();
  unanswered_.reset();
  has_failed_open_ = false;
  exceeded_.reset();
}

void LiveOracle::explain(Decision& decision) const {
  if (decision.refusal ? unanswered_ == decision.refusal->reason : has_failed_open_)
    decision.facts.unanswered = true;
  decision.facts.exceeded = exceeded_;
}

bool LiveOracle::blocks_unanswered(Reason reason) {
  unanswered_ = reason;
  has_failed_open_ = state_.rules.blocks_fail_open;
  return !has_failed_open_;
}

Hash LiveOracle::random() const {
  Hash bytes{};
  bool is_filled = false;
  if (options_.random) {
    guard_.run(CallbackGuard::Inside::hook, "the random source", [&] {
      options_.random(bytes);
      is_filled = true;
    });
  }
  if (!is_filled) random_bytes(bytes);
  return sha256({as_text(bytes), std::to_string(number(state_.position))});
}

const Secret& LiveOracle::hash_key() {
  if (!state_.hash_key.empty()) return state_.hash_key;
  if (new_hash_key_.empty()) new_hash_key_ = hash_key_from(random());
  return new_hash_key_;
}

LogId LiveOracle::begin_log() {
  const Hash bits = random();
  new_hash_key_ = hash_key_from(bits);
  LogId id{};
  std::copy_n(bits.begin(), id.size(), id.begin());
  return id;
}

Duration LiveOracle::throttled() {
  const Duration wait = limits_.wait_to_write(*request_, now_);
  if (wait == Duration::zero()) return limits_.take_command(*request_, now_);
  exceeded_ = ClientLimit::bytes;
  return wait;
}

bool LiveOracle::forbidden() {
  if (given_->unanswered) unanswered_ = Reason::forbidden;
  if (given_->forbidden) return *given_->forbidden;
  const auto& hook = options_.hooks.forbidden;
  if (!hook) return false;
  const auto answer = consult(guard_, "the forbidden hook", hook, *request_);
  if (!answer) unanswered_ = Reason::forbidden;
  return answer.value_or(true);
}

bool LiveOracle::veto(const PlayerId& from, const PlayerId& to) {
  if (given_->unanswered) unanswered_ = Reason::vetoed;
  if (given_->veto) return *given_->veto;
  if (!options_.hooks.veto) return false;
  const auto answer = consult(guard_, "the veto hook", options_.hooks.veto, from, to);
  return answer ? *answer : blocks_unanswered(Reason::vetoed);
}

bool LiveOracle::veto_any(const std::vector<PlayerPair>& pairs) {
  if (given_->unanswered) unanswered_ = Reason::vetoed;
  if (given_->veto) return *given_->veto;
  return options_.hooks.veto && std::ranges::any_of(pairs, [&](const PlayerPair& pair) {
           const auto answer =
               consult(guard_, "the veto hook", options_.hooks.veto, pair.from, pair.to);
           if (!answer) unanswered_ = Reason::vetoed;
           return answer.value_or(true);
         });
}

bool LiveOracle::friends(const PlayerId& from, const PlayerId& to) {
  if (given_->friends) return *given_->friends;
  const auto answer = consult(guard_, "the friends hook", options_.hooks.friends, from, to);
  if (!answer) unanswered_ = Reason::not_friends;
  return answer.value_or(false);
}

Attitude LiveOracle::attitude(const PlayerId& from, const PlayerId& to) {
  const auto answer = given_->attitude
                          ? given_->attitude
                          : consult(guard_, "the attitude hook", options_.hooks.attitude, from, to);
  if (!answer) unanswered_ = Reason::attitude;
  if (!answer && options_.hooks.attitude && blocks_unanswered(Reason::attitude))
    return Attitude::hostile;
  // Clamp the answer, since an out-of-range enum value could not be read back from the log.
  return std::min(answer.value_or(Attitude::neutral), Attitude::friendly);
}

std::optional<std::vector<Profile>> LiveOracle::profiles(const std::vector<PlayerId>& players) {
  std::vector<Profile> known;
  for (const PlayerId& player : players) {
    std::optional<Profile> profile = given_->unanswered ? std::nullopt : profile_of(player);
    if (!profile) {
      unanswered_ = Reason::no_profile;
      return std::nullopt;
    }
    if (profile->rating || !profile->attributes.empty() || !profile->avoid.empty())
      known.push_back(*std::move(profile));
  }
  return known;
}

std::optional<Profile> LiveOracle::profile_of(const PlayerId& player) {
  std::optional<Profile> valid;
  const auto given = std::ranges::find(given_->profiles, player, &Profile::player);
  const auto& hook = options_.hooks.profile;
  guard_.run(CallbackGuard::Inside::hook, "getting a profile", [&] {
    Profile profile;
    if (given != given_->profiles.end()) {
      profile = *given;
    } else if (hook) {
      profile = hook(player);
    }
    profile.player = player;
    validate(profile);
    valid = std::move(profile);
  });
  return valid;
}

std::optional<PartyId> LiveOracle::open_party(const TextMap& tags) {
  if (given_->veto.value_or(false)) return std::nullopt;
  const auto blocks = given_->veto ? nullptr : blocks_of(options_.hooks, guard_);
  const std::optional<PlayerId> actor = request_->actor;
  return party_to_join(state_, *actor, tags, blocked_for(actor, given_->blocked, blocks.get()));
}

std::string LiveOracle::code_hash() {
  for (Hash bits = random();; bits = sha256({as_text(bits)})) {
    code_ = make_join_code(bits, state_.rules.code_length);
    std::string hash = stored_code_hash(state_, hash_key(), hash_join_code(code_));
    if (!state_.codes_by_hash.contains(hash)) return hash;
  }
}

Secret LiveOracle::seed() { return to_hex(random()); }

}  // namespace partylog
