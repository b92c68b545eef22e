#include "projections/index/history_index.hpp"

#include <bit>
#include <optional>
#include <set>

#include <boost/endian/conversion.hpp>
#include <boost/unordered/unordered_flat_set.hpp>
#include <fmt/format.h>

#include "log/codec/codec.hpp"
#include "log/store/commit_reader.hpp"
#include "projections/schema.capnp.h"
#include "projections/snapshot/compression.hpp"
#include "projections/state/describe.hpp"

namespace partylog {

PARTYLOG_DESCRIBE(Run, after, head, first_at, last_at, mentions)

namespace {

/// Increase this when runs index more kinds of mention, or their stored form changes.
constexpr int index_layout = 1;
constexpr std::string_view page_prefix = "index-";
constexpr std::size_t bits_per_mention = 10;
constexpr std::size_t probes = 7;
constexpr std::size_t word_bits = 64;

struct Page {
  int layout{};
  std::vector<Run> runs{};
};
BOOST_DESCRIBE_STRUCT(Page, (), (layout, runs))
using PageCodec = Codec<Page, schema::IndexPage>;

struct Bit {
  std::size_t word;
  std::int64_t mask;
};

Bit probe(const Mention& mention, std::size_t index, std::size_t words) {
  const std::size_t bit =
      boost::endian::load_little_u32(&mention.hash.at(index * sizeof(std::uint32_t)));
  return {bit / word_bits % words,
          std::bit_cast<std::int64_t>(std::uint64_t{1} << (bit % word_bits))};
}

/// Oldest first.
std::vector<std::string> page_names(Log& log) {
  std::vector<std::string> names = log.derived().names();
  std::erase_if(names, [](const std::string& name) { return !name.starts_with(page_prefix); });
  return names;
}

std::string page_name(Position after) {
  return fmt::format("{}{:015}", page_prefix, number(after));
}

/// Empty if it is damaged.
std::vector<Run> read_page(Log& log, const std::string& name) {
  try {
    const std::string bytes = decompress(log.derived().get(name));
    std::string_view rest = bytes;
    Page page;
    PageCodec::decode(rest, page);
    if (page.layout != index_layout) return {};
    return std::move(page.runs);
  } catch (const Undecodable&) {
    return {};
  }
}

}  // namespace

Mention Mention::of(std::string_view player) { return {sha256({"player:", player})}; }

Mention Mention::of(PartyId party) { return {sha256({"party:", std::to_string(number(party))})}; }

Mention Mention::of_code(std::string_view code_hash) { return {sha256({"code:", code_hash})}; }

void RunBuilder::add(const Commit& commit) {
  if (players_.empty()) {
    // About what a run of UUIDs takes. Growing to that in steps would cost as much as filling it.
    constexpr std::size_t mentions = 2048;
    players_.reserve(36 * mentions);
    player_sizes_.reserve(mentions);
    parties_.reserve(mentions);
  }
  // Most commits name one or two players several times each.
  std::array<const std::string*, 2> last{};
  for_each_of<PlayerId>(commit, [&](const PlayerId& player) {
    if (std::ranges::count(last, &player.str()) > 0) return;
    last = {&player.str(), last[0]};
    players_ += player.str();
    player_sizes_.push_back(player.str().size());
  });
  for_each_of<PartyId>(commit, [&](PartyId party) { parties_.push_back(party); });
  if (!commit.facts.code_hash.empty()) codes_.push_back(commit.facts.code_hash);
  run_.first_at = std::min(run_.first_at, commit.at);
  run_.last_at = commit.at;
}

void RunBuilder::set_heads(const Head& after, const Head& head) {
  run_.after = after;
  run_.head = head;
}

Run RunBuilder::run() const {
  boost::unordered_flat_set<std::string_view> players{player_sizes_.size()};
  for (std::size_t start = 0; const std::size_t size : player_sizes_)
    players.insert(std::string_view{players_}.substr(std::exchange(start, start + size), size));
  const boost::unordered_flat_set<PartyId> parties{parties_.begin(), parties_.end()};

  Run run = run_;
  std::vector<std::int64_t>& words = run.mentions;
  words.resize((players.size() + parties.size() + codes_.size()) * bits_per_mention / word_bits +
               1);
  const auto set = [&](const Mention& mention) {
    for (std::size_t index = 0; index < probes; ++index) {
      const Bit bit = probe(mention, index, words.size());
      words[bit.word] |= bit.mask;
    }
  };
  for (const std::string_view player : players) set(Mention::of(player));
  for (const PartyId party : parties) set(Mention::of(party));
  for (const std::string& code : codes_) set(Mention::of_code(code));
  return run;
}

bool Run::may_have(const Mention& mention) const {
  for (std::size_t index = 0; index < probes && !mentions.empty(); ++index) {
    const Bit bit = probe(mention, index, mentions.size());
    if ((mentions[bit.word] & bit.mask) == 0) return false;
  }
  return true;
}

std::vector<Run> load_index(Log& log) {
  // Go from newest to oldest, since a page that ends where a valid one begins needs no other check.
  std::vector<Run> runs;
  const std::vector<std::string> names = page_names(log);
  for (auto name = names.rbegin(); name != names.rend(); ++name) {
    std::vector<Run> page = read_page(log, *name);
    if (page.empty()) continue;
    const Head& head = page.back().head;
    const bool adjoins = !runs.empty() && head == runs.back().after;
    const bool overlaps = !runs.empty() && head.position > runs.back().after.position;
    if (adjoins || (!overlaps && contains_head(log, head))) {
      runs.insert(runs.end(), std::move_iterator{page.rbegin()}, std::move_iterator{page.rend()});
    }
  }
  std::ranges::reverse(runs);
  return runs;
}

std::int64_t unused_pages(Log& log, const std::vector<Run>& runs) {
  const std::vector<std::string> names = page_names(log);
  log.catch_up();
  // Pages from before the base are left by an interrupted prune.
  const std::string first = page_name(base_of(log).head.position);
  std::set<std::string> unused{std::ranges::lower_bound(names, first), names.end()};
  for (const Run& run : runs) unused.erase(page_name(run.after.position));
  // Do not count a page that a writer has added since, or has just removed.
  std::erase_if(unused, [&](const std::string& name) {
    const std::vector<Run> page = read_page(log, name);
    return !page.empty() && contains_head(log, page.back().head);
  });
  return std::ranges::count_if(page_names(log),
                               [&](const std::string& name) { return unused.contains(name); });
}

Run summarise(Log& log, const Head& after, Position last) {
  CommitReader reader{log, after};
  RunBuilder builder;
  while (reader.head().position < last) {
    const Commit* commit = reader.next();
    if (commit == nullptr) throw DamageError(reader.head().position + 1, "the log ends too soon");
    builder.add(*commit);
  }
  builder.set_heads(after, reader.head());
  return builder.run();
}

Position extend_index(Log& log, Position last, IndexShape shape, std::span<const RunBuilder> built,
                      const std::stop_token& stop) {
  const std::vector<std::string> names = page_names(log);
  std::optional<Head> end;
  for (auto name = names.rbegin(); name != names.rend() && !end; ++name) {
    const std::vector<Run> page = read_page(log, *name);
    if (!page.empty() && contains_head(log, page.back().head)) {
      end = page.back().head;
    } else {
      log.derived().remove(*name);
    }
  }

  Head head = end ? *end : base_of(log).head;
  while (shape.page_end(head.position) <= last && !stop.stop_requested()) {
    const std::string name = page_name(head.position);
    Page page{index_layout};
    for (; std::ssize(page.runs) < shape.page_runs; head = page.runs.back().head) {
      const auto ready = std::ranges::find(built, head, &RunBuilder::after);
      page.runs.push_back(
          ready != built.end() ? ready->run() : summarise(log, head, shape.run_end(head.position)));
    }
    std::string bytes;
    PageCodec::encode(page, bytes);
    log.derived().put(name, compress(bytes));
  }
  return head.position;
}

void trim_index(Log& log, Position position) {
  for (const std::string& name : page_names(log)) {
    if (name < page_name(position)) log.derived().remove(name);
  }
}

}  // namespace partylog
