#include <algorithm>
#include <cstdlib>

#include "fuzz/targets.hpp"
#include "log/codec/hash.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using partylog::fuzz::Target;
  using partylog::fuzz::targets;
  static const char* const name = std::getenv("PARTYLOG_FUZZ_TARGET");
  static const Target* const target =
      std::ranges::find(targets, name != nullptr ? name : "", &Target::name);
  partylog::fuzz::promise(target != targets.end(), "PARTYLOG_FUZZ_TARGET names no target");
  target->run(partylog::as_text({data, size}));
  return 0;
}
