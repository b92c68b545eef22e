#include "cli/copying.hpp"

#include "replay/narration/wording.hpp"

namespace partylog::cli {

void say_copy(const Arguments& arguments, std::string_view destination, const Copy& copy,
              json::object more) {
  const Cursor end = copy.state.cursor();
  if (!arguments.json()) {
    say(printable(fmt::format("There is a verified log in {}, up to position {}, {}. Digest {}",
                              to_string(arguments.location(destination)), end.position,
                              arguments.zone().format(copy.state.time()), copy.state.digest())));
    return;
  }
  more.insert({{"log", to_hex(end.log)},
               {"position", number(end.position)},
               {"digest", copy.state.digest()}});
  say(json_line(more));
}

}  // namespace partylog::cli
