#pragma once

#include <string>
#include <string_view>

#include <boost/property_tree/detail/xml_parser_utils.hpp>

#include "log/text/text.hpp"

namespace partylog {

/// For text that is printable already, but for its line breaks.
inline std::string with_entities(const std::string& text) {
  return boost::property_tree::xml_parser::encode_char_entities(text);
}

/// Safe in HTML and XML, as an element's text and as a quoted attribute.
inline std::string escaped(std::string_view text) { return with_entities(printable(text)); }

}  // namespace partylog
