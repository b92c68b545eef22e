#include "server/net/authorities.hpp"

#include <cstdlib>

#include <curl/curl.h>
#include <fmt/format.h>
#include <openssl/err.h>
#include <openssl/x509_vfy.h>

#include "log/text/text.hpp"
#include "server/net/files.hpp"

namespace partylog::server {
namespace {

/// Where the environment says, or else where libcurl was built to look, or else OpenSSL.
const char* system_place(const char* variable, const char* libcurls, const char* openssls) {
  if (const char* given = std::getenv(variable)) return given;
  return libcurls != nullptr ? libcurls : openssls;
}

}  // namespace

Authorities load_authorities(const std::string& path) {
  if (!path.empty()) file_start(path, 1);
  Authorities store{X509_STORE_new(), X509_STORE_free};
  if (!store) throw std::bad_alloc{};
  // An authority need not be a root.
  X509_STORE_set_flags(store.get(), X509_V_FLAG_PARTIAL_CHAIN);
  // A system may lack either of these.
  const curl_version_info_data& curl = *curl_version_info(CURLVERSION_NOW);
  X509_STORE_load_file(store.get(),
                       system_place("SSL_CERT_FILE", curl.cainfo, X509_get_default_cert_file()));
  X509_STORE_load_path(store.get(),
                       system_place("SSL_CERT_DIR", curl.capath, X509_get_default_cert_dir()));
  const bool is_loaded = path.empty() || X509_STORE_load_file(store.get(), path.c_str()) == 1;
  ERR_clear_error();
  if (!is_loaded)
    throw InputError(fmt::format("{} does not hold certificates in PEM", quoted_input(path)));
  return store;
}

}  // namespace partylog::server
