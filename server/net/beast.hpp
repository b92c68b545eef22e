#pragma once

#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>

#include "server/net/asio.hpp"

namespace partylog::server {

namespace beast = boost::beast;
namespace web = boost::beast::http;

using WebRequest = web::request<web::string_body>;
using WebResponse = web::response<web::string_body>;

}  // namespace partylog::server
