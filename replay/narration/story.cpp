#include "replay/narration/story.hpp"

#include <map>
#include <set>

#include "projections/index/occurrences.hpp"
#include "replay/narration/wording.hpp"

namespace partylog {
namespace {

/// What earlier scenes have shown, and later sentences refer to.
struct Circumstances {
  /// Since when the player has been offline, or since the restart that dropped them.
  std::optional<Time> away_since{};
  bool is_away_by_restart = false;
  /// Their party exists only for the sake of an invitation, so its end is no news.
  bool is_party_provisional = false;
  /// The invitations that are accepted at any time. Only the joining is told of those.
  std::set<InviteId> accepted{};
};

/// Words the events of one scene.
class SceneTeller {
 public:
  SceneTeller(const Scene& scene, const Acquaintances& people, Circumstances& circumstances)
      : scene_(scene), people_(people), circumstances_(circumstances) {}

  Passage tell() && {
    for (const ShownEvent& shown : scene_.commit.events) {
      event_ = &shown.event;
      std::visit([&](const auto& change) { on(change); }, shown.event.change);
    }
    say_that_search_ended();
    return std::move(passage_);
  }

 private:
  void say(Weight weight, std::string_view sentence) {
    passage_.weight = std::max(passage_.weight, weight);
    passage_.text += fmt::format("{}{}.", passage_.text.empty() ? "" : " ", sentence);
  }

  /// It is recorded before the departure that causes it, and told after.
  void say_that_search_ended() {
    if (!std::exchange(has_search_ended_, false)) return;
    say(has_left_by_choice_ ? Weight::company : Weight::setback,
        "That ended the search for a match");
  }

  bool is_viewer(const PlayerId& player) const { return player == people_.viewer(); }

  /// For the start of a sentence. A name keeps its own case.
  std::string subject(const std::vector<PlayerId>& players) const {
    const std::string words = people_.called(players);
    if (words == "you") return "You";
    return words.starts_with("another player") ? "A" + words.substr(1) : words;
  }

  /// The players of the scene's events of this kind.
  template <class Kind>
  std::vector<PlayerId> players_in() const {
    std::vector<PlayerId> players;
    for (const ShownEvent& shown : scene_.commit.events) {
      if (const auto* change = shown.event.as<Kind>()) players.push_back(change->player);
    }
    return players;
  }

  void on(const auto& /*change*/) {}

  // Presence.

  void on(const Resumed& /*resumed*/) {
    circumstances_.away_since = scene_.commit.at;
    circumstances_.is_away_by_restart = true;
    say(Weight::setback, "Our party service restarted, and every player had to reconnect");
  }
  void on(const WentOffline& went) {
    if (!is_viewer(went.player) || !event_->party) return;
    circumstances_.away_since = scene_.commit.at;
    circumstances_.is_away_by_restart = false;
    say(Weight::company,
        "You went offline. Your place in the party was held for " +
            (went.gone_at ? plain_duration(*went.gone_at - scene_.commit.at) : "you"));
  }
  void on(const GraceChanged& changed) {
    if (!changed.gone_at) return;
    say(Weight::company, "You were offline, and had " +
                             plain_duration(*changed.gone_at - scene_.commit.at) + " to come back");
  }
  void on(const Connected& /*connected*/) {
    const bool has_place = std::ranges::any_of(scene_.commit.events, [](const ShownEvent& shown) {
      return shown.event.as<Returned>() != nullptr && shown.event.party;
    });
    if (has_place) {
      say(Weight::company, "You came back online, and were still in the party");
    } else if (circumstances_.away_since) {
      say(Weight::company, "You came back online");
    }
    circumstances_.away_since.reset();
  }
  void on(const Suspended& suspended) {
    say(Weight::lost_party,
        "We suspended you from parties and matches" +
            (suspended.until ? " for " + plain_duration(*suspended.until - scene_.commit.at) : ""));
  }
  void on(const Unsuspended& /*ended*/) { say(Weight::setback, "Your suspension ended"); }

  // Invitations and requests.

  void on(const Invited& invited) {
    if (invited.repeat || circumstances_.accepted.contains(invited.invite)) return;
    say(Weight::routine,
        fmt::format("{} invited {}", subject({invited.from}), people_.called(invited.to)));
  }
  void on(const InviteEnded& ended) {
    const std::string invitation = is_viewer(ended.from)
                                       ? "Your invitation to " + people_.called(ended.to)
                                       : "The invitation from " + people_.called(ended.from);
    switch (ended.cause) {
      case InviteEnd::accepted:
      case InviteEnd::superseded: break;
      case InviteEnd::declined:
        say(Weight::routine, "You declined the invitation from " + people_.called(ended.from));
        break;
      case InviteEnd::revoked: say(Weight::routine, invitation + " was withdrawn"); break;
      case InviteEnd::expired: say(Weight::company, invitation + " expired"); break;
      case InviteEnd::party_closed:
        if (is_viewer(ended.to)) say(Weight::company, invitation + " ended, as that party closed");
        break;
      case InviteEnd::player_gone:
        if (players_in<Left>().empty() && players_in<Suspended>().empty())
          say(Weight::company, invitation + " ended, as one of you had gone offline");
        break;
    }
  }
  void on(const JoinRequested& /*asked*/) { say(Weight::routine, "You asked to join a party"); }
  void on(const RequestEnded& ended) {
    const std::string request = "Your request to join a party ";
    switch (ended.cause) {
      case RequestEnd::approved:
      case RequestEnd::superseded: break;
      case RequestEnd::withdrawn: say(Weight::routine, "You took back your request to join"); break;
      case RequestEnd::rejected: say(Weight::setback, request + "was turned down"); break;
      case RequestEnd::expired: say(Weight::setback, request + "got no answer in time"); break;
      case RequestEnd::party_closed:
        say(Weight::setback, request + "ended, as that party closed");
        break;
      case RequestEnd::player_gone:
        say(Weight::setback, request + "ended, as you were offline");
        break;
    }
  }

  // The roster.

  void on(const Created& created) {
    circumstances_.is_party_provisional = created.provisional;
    if (!created.provisional && players_in<Joined>().empty())
      say(Weight::company, "You started a party");
  }
  void on(const Configured& /*configured*/) { circumstances_.is_party_provisional = false; }
  void on(const Joined& joined) {
    if (has_left_by_choice_) say_that_search_ended();
    circumstances_.is_party_provisional = false;
    const std::vector<PlayerId> joiners = players_in<Joined>();
    if (is_viewer(joined.player)) {
      const std::string company =
          scene_.teammates.empty() ? "" : " with " + people_.called(scene_.teammates);
      say(Weight::company,
          (has_merged_ ? "You were then in a party" : "You joined a party") + company);
    } else if (joined.player == joiners.front() &&
               std::ranges::count(joiners, people_.viewer()) == 0) {
      say(Weight::company, subject(joiners) + " joined your party");
    }
  }
  void on(const Left& left) {
    if (is_viewer(left.player)) {
      depart(left.cause);
      return;
    }
    has_teammate_left_ = true;
    say(Weight::company, subject({left.player}) + " left the party");
  }
  void on(const Kicked& kicked) {
    say(is_viewer(kicked.player) ? Weight::lost_party : Weight::company,
        fmt::format("{}{} {} {} from the party", subject({kicked.by}),
                    is_viewer(kicked.by) ? "" : ", the leader,",
                    kicked.banned ? "banned" : "kicked", people_.called(kicked.player)));
  }
  void on(const Promoted& promoted) {
    say_that_search_ended();
    const bool may_have_lost_it = promoted.cause == Succession::absent && circumstances_.away_since;
    say(may_have_lost_it ? Weight::setback : Weight::company,
        fmt::format("{} became the leader{}", subject({promoted.player}),
                    promoted.cause == Succession::absent ? ", as the last one was offline" : ""));
  }

  void depart(Departure cause) {
    has_left_by_choice_ =
        cause == Departure::left || cause == Departure::moved || is_viewer(scene_.disbanded_by);
    switch (cause) {
      case Departure::left: say(Weight::company, "You left the party"); break;
      case Departure::moved: say(Weight::company, "You left your party"); break;
      case Departure::merged:
        has_merged_ = true;
        say(Weight::company, "Your party merged into another");
        break;
      case Departure::disconnected: lose_place("you went offline"); break;
      case Departure::expired: lose_place(absence()); break;
      case Departure::timed_out: lose_place("your game had stopped responding to us"); break;
      case Departure::party_closed: disband(); break;
      case Departure::removed: say(Weight::lost_party, "We removed you from the party"); break;
    }
  }

  std::string absence() const {
    if (!circumstances_.away_since) return "you had been offline for too long";
    const std::string length = plain_duration(scene_.commit.at - *circumstances_.away_since);
    return circumstances_.is_away_by_restart
               ? fmt::format("you had not reconnected {} after the restart", length)
               : "you were still offline after " + length;
  }

  void lose_place(const std::string& because) {
    say(Weight::lost_party,
        fmt::format("You lost your place in the party, because {}. Nobody kicked you", because));
  }

  void disband() {
    if (is_viewer(scene_.disbanded_by)) {
      say(Weight::company, "You disbanded the party");
    } else if (!scene_.disbanded_by.empty()) {
      say(Weight::lost_party, subject({scene_.disbanded_by}) + ", the leader, disbanded the party");
    } else if (has_teammate_left_) {
      say(Weight::lost_party, "As they were its leader, the party was disbanded");
    } else if (!circumstances_.is_party_provisional) {
      say(Weight::lost_party, "The party was disbanded");
    }
  }

  // The queue.

  void on(const ReadyCheckEnded& ended) {
    if (ended.cause == ReadyCheckEnd::declined) say(Weight::company, "A ready check was declined");
    if (ended.cause == ReadyCheckEnd::expired) {
      say(Weight::setback,
          "A ready check ran out of time, waiting for " + people_.called(ended.waiting_for));
    }
  }
  void on(const Queued& /*queued*/) { say(Weight::routine, queuer() + " joined the queue"); }
  void on(const QueueEnded& ended) {
    const std::string search = "The search for a match ";
    switch (ended.cause) {
      case QueueEnd::cancelled: say(Weight::routine, queuer() + " left the queue"); break;
      case QueueEnd::failed: say(Weight::setback, search + "was stopped on our side"); break;
      case QueueEnd::expired: say(Weight::setback, search + "ran out of time"); break;
      case QueueEnd::member_left:
      case QueueEnd::party_closed: has_search_ended_ = true; break;
      case QueueEnd::player_gone:
        say(Weight::setback,
            search + (players_in<Suspended>().empty() ? "ended, as you were offline" : "ended"));
        break;
      case QueueEnd::declined:
        say(Weight::setback, subject(ended.by) + " declined a match, which ended the search");
        break;
      case QueueEnd::unconfirmed:
        say(Weight::setback,
            subject(ended.by) + " did not confirm a match in time, which ended the search");
        break;
    }
  }
  void on(const EntryReturned& /*returned*/) {
    say(Weight::setback,
        "A match was called off before it began, and you kept your place in the queue");
  }
  void on(const MatchLeft& /*left*/) { say(Weight::company, "You left the match"); }
  void on(const Matched& /*matched*/) { say(Weight::routine, "A match was found"); }
  void on(const HandoffEnded& ended) {
    if (ended.cause == HandoffEnd::expired)
      say(Weight::setback, "Your time to accept the match ran out");
    if (ended.cause == HandoffEnd::match_ended) say(Weight::routine, "The match ended");
  }
  std::string queuer() const { return event_->party ? "Your party" : "You"; }

  void on(const RefusalsCounted& refusals) {
    if (refusals.counts.empty()) return;
    std::int64_t total = 0;
    for (const RefusalCount& count : refusals.counts) total += count.count;
    passage_.at = times_of(refusals).first;
    say(Weight::setback,
        fmt::format(
            "{} of yours did not work, {}because {}", counted(total, "more attempt"),
            refusals.counts.size() > 1 ? "most often " : "",
            plain_reason(std::ranges::max(refusals.counts, {}, &RefusalCount::count).reason)));
  }

  const Scene& scene_;
  const Acquaintances& people_;
  Circumstances& circumstances_;
  Passage passage_{scene_.commit.at};
  const Event* event_ = nullptr;
  bool has_search_ended_ = false;
  bool has_left_by_choice_ = false;
  bool has_merged_ = false;
  bool has_teammate_left_ = false;
};

/// Collects passages, and makes one of the like refusals that are close in time.
class Story {
 public:
  Story(const Acquaintances& people, const TimeZone& zone, Circumstances circumstances)
      : people_(people), zone_(zone), circumstances_(std::move(circumstances)) {}

  void add(const Scene& scene) {
    const auto& [at, request, refusal, events] = scene.commit;
    if (request && refusal) {
      if (scene.is_wanted) add_refusal(at, request->command, refusal->reason);
      return;
    }
    Passage passage = SceneTeller{scene, people_, circumstances_}.tell();
    if (!scene.is_wanted || passage.text.empty()) return;
    const auto later = std::ranges::upper_bound(passages_, passage.at, {}, &Passage::at);
    // A count of refusals is dated back to its first.
    for (auto& [refusal_text, run] : runs_) {
      if (std::cmp_greater_equal(run.passage, later - passages_.begin())) ++run.passage;
    }
    passages_.insert(later, std::move(passage));
  }

  std::vector<Passage> passages() && { return std::move(passages_); }

 private:
  struct Run {
    std::size_t passage;
    std::int64_t times;
  };

  void add_refusal(Time at, const Command& command, Reason reason) {
    // The game sends these by itself.
    if (is_command<Heartbeat, Disconnect>(command)) return;
    const std::string refusal = fmt::format("to {}, but {}.", plain_attempt(command, people_),
                                            plain_reason(reason, command));
    Run& run = runs_[refusal];
    if (run.times == 0 || !is_close(passages_[run.passage].at, at)) {
      run = {passages_.size(), 1};
      passages_.push_back({at, Weight::setback, "You tried " + refusal});
      return;
    }
    Passage& passage = passages_[run.passage];
    const std::string from = zone_.format(passage.at, "%R");
    const std::string to = zone_.format(at, "%R");
    ++run.times;
    passage.text = fmt::format("{} tried {} {}",
                               from == to ? "You" : fmt::format("Between {} and {}, you", from, to),
                               run.times == 2 ? "twice" : counted(run.times, "time"), refusal);
  }

  bool is_close(Time first, Time later) const {
    return later - first <= std::chrono::minutes{10} &&
           zone_.format(first, "%F") == zone_.format(later, "%F");
  }

  const Acquaintances& people_;
  const TimeZone& zone_;
  Circumstances circumstances_;
  std::vector<Passage> passages_;
  /// By what was tried and why it failed.
  std::map<std::string, Run> runs_;
};

}  // namespace

std::vector<Passage> story_of(const std::vector<Scene>& scenes, const Acquaintances& people,
                              const TimeZone& zone) {
  Circumstances circumstances;
  for (const Scene& scene : scenes) {
    for (const ShownEvent& shown : scene.commit.events) {
      const auto* ended = shown.event.as<InviteEnded>();
      if (scene.is_wanted && ended != nullptr && ended->cause == InviteEnd::accepted)
        circumstances.accepted.insert(ended->invite);
    }
  }
  Story story{people, zone, std::move(circumstances)};
  for (const Scene& scene : scenes) story.add(scene);
  return std::move(story).passages();
}

}  // namespace partylog
