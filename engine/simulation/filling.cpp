#include "engine/simulation/filling.hpp"

#include <array>
#include <limits>

#include <fmt/format.h>

#include "log/describe/describe.hpp"

namespace partylog {
namespace {

class Filler {
 public:
  explicit Filler(std::uint64_t variant) : variant_(variant) {}

  template <class T>
  void fill_fields(T& value) const {
    for_each_field_and_kind(value, [&](std::string_view /*name*/, auto& field, auto kind) {
      // Any other text has to match something, such as a code or a token.
      constexpr bool is_free =
          kind.value.erasure != TextErasure::keep && kind.value.presence != TextPresence::not_empty;
      if constexpr (is_free || !is_text<std::remove_cvref_t<decltype(field)>>)
        fill(field, kind.value);
    });
  }

 private:
  std::string text(std::size_t bytes, std::string start = {}) const {
    using namespace std::string_view_literals;
    constexpr std::array patterns{"x"sv, "\0\1\t\n\"\\"sv, "\u202e\U0001f3ae\u202c\u00e9\u738b"sv};
    const std::string_view pattern = patterns.at(variant_ % patterns.size());
    while (start.size() + pattern.size() <= bytes) start += pattern;
    start.resize(bytes, 'x');
    return start;
  }

  template <class T>
  void fill(T& /*other*/, const TextKind& /*kind*/) const {}
  template <class... Kinds>
  void fill(std::variant<Kinds...>& command, const TextKind& /*kind*/) const {
    std::visit([this](auto& held) { this->fill_fields(held); }, command);
  }
  void fill(Settings& settings, const TextKind& /*kind*/) const { fill_fields(settings); }
  void fill(std::optional<Settings>& settings, const TextKind& /*kind*/) const {
    if (settings) fill_fields(*settings);
  }

  void fill(std::string& field, const TextKind& kind) const {
    field = text(kind.max_bytes, fmt::to_string(variant_ % 100));
  }

  void fill(TextMap& map, const TextKind& kind) const {
    map.clear();
    for (std::size_t index = 0; index < limits::data_keys; ++index)
      map[fmt::format("{:k<{}}", index, limits::data_key_bytes)] = text(kind.max_bytes);
  }

  void fill(std::optional<Properties>& properties, const TextKind& /*kind*/) const {
    using Real = std::numeric_limits<double>;
    constexpr std::array numbers{Real::max(), Real::lowest(), Real::denorm_min(), 0x1p63};
    Properties& full = properties.emplace();
    for (std::size_t index = 0; index < limits::properties_of_a_kind; ++index) {
      const std::string key = fmt::format("{:k<{}}", index, limits::property_key_bytes);
      full.string_properties[key] = text(limits::property_value_bytes);
      full.numeric_properties[key] = numbers.at(index % numbers.size());
    }
    constexpr std::size_t depth = limits::attributes_depth;
    full.attributes = fmt::format("{:[<{}}\"{:x<{}}\"{:]<{}}", "", depth, "",
                                  limits::attributes_bytes - 2 * depth - 2, "", depth);
  }

  std::uint64_t variant_;
};

}  // namespace

void fill_limits(Request& request, std::uint64_t variant) {
  Filler{variant}.fill_fields(request);
  request.request_id = fmt::format("{:r<{}}", variant, limits::label_bytes);
}

}  // namespace partylog
