#pragma once

#include <cstdint>

#include <partylog/engine/engine.hpp>

#include "engine/jsonl/queries.hpp"
#include "log/json/json.hpp"
#include "log/text/line_reader.hpp"

namespace partylog {

/// How to treat the time for which the log was closed. It is applied at the first valid line.
enum class Downtime : std::uint8_t {
  /// Carry on as if the host had never stopped.
  ignore,
  resume,
  /// As `ignore`, but throw `WouldEvict` if that line has no `at` and the clock would evict
  /// members.
  ask,
};

/// Whether a line may give `at`. With live players, a future time would fire their timers early.
enum class Timing : std::uint8_t { by_line, by_clock };

class WouldEvict : public InputError {
 public:
  using InputError::InputError;
};

/// A valid line of the host's. A query is a `Tick`, after which the state is read.
struct HostLine {
  Request request{.command = Tick{}};
  Facts facts{};
  std::optional<Time> at{};
  std::optional<Query> query{};
};

/// Times without an offset are in `zone`. Throws `InputError`.
HostLine read_host_line(std::string_view text, const Engine& engine, const TimeZone& zone,
                        Timing timing = Timing::by_line);

/// The `facts` that a host may give. Throws `InputError`.
Facts take_facts(JsonReader& reader);

/// The answer to a line that could not be read.
std::string invalid_line(const InputError& error, std::size_t number = 1);

/// What came of one line.
struct Answer {
  Result result{};
  /// The events of the timers that came due first, and of the matcher.
  std::vector<Event> fired{};
  /// Those of both the timers and the request.
  std::vector<Push> pushes{};
  /// For a query or an invalid line, the JSON object that stands in for the result.
  std::optional<std::string> reply{};
  bool is_invalid = false;
  /// The ids in a request to erase.
  std::vector<PlayerId> to_erase{};
};

void write_answer_fields(JsonWriter& out, const Answer& answer);
json::object answer_json(const Answer& answer);

/// Runs the lines of `partylog apply`, which docs/cli.md describes.
class Interpreter {
 public:
  struct Manner {
    /// Of times without an offset.
    TimeZone zone;
    Downtime downtime = Downtime::ignore;
    Timing timing = Timing::by_line;
    /// `answer` throws `ClockLeap` if a line without a time would move the log by more.
    Duration max_clock_leap = never;
    /// For a large party, the pushes are most of the work.
    bool lists_pushes = true;
  };

  /// `engine` must outlive the interpreter.
  Interpreter(Engine& engine, Manner manner);
  ~Interpreter() { engine_.unsubscribe(watching_); }
  Interpreter(const Interpreter&) = delete;
  Interpreter& operator=(const Interpreter&) = delete;

  /// Runs one line. As with `Engine::decide`, the answer is not durable yet.
  Answer answer(const Line& line);

 private:
  /// Deals with the downtime, and returns when `line` runs.
  Time make_way_for(const HostLine& line);
  void note(const Commit& commit);

  Engine& engine_;
  Manner manner_;
  /// Empty between lines.
  std::optional<Answer> answer_;
  Subscription watching_;
};

}  // namespace partylog
