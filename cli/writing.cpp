#include "cli/writing.hpp"

#include <fmt/format.h>

#include "log/rocks/rocks_log.hpp"

namespace partylog::cli {

std::unique_ptr<Pipeline> open_writer(const Arguments& arguments, Options options) {
  options.resume = false;
  try {
    const std::shared_ptr<Log> log = open_rocks_log(arguments.text("LOG"), Access::write);
    if (History{*log, {}}.next() == nullptr) {
      throw StoreError(
          fmt::format("{} was never fully started; remove it and run 'partylog init' again",
                      arguments.text("LOG")));
    }
    return std::make_unique<Pipeline>(log, std::move(options));
  } catch (const DamageError& damage) {
    throw StoreError(fmt::format(
        "{}. It has been left as it is; 'partylog salvage' copies what is sound.", damage.what()));
  }
}

}  // namespace partylog::cli
