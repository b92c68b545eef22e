#pragma once

#include <memory>
#include <string>

#include <openssl/types.h>

namespace partylog::server {

/// The certificate authorities that a connection trusts. Reading them takes far longer than a
/// handshake, so connections share them.
using Authorities = std::shared_ptr<X509_STORE>;

/// The system's, and those in the PEM file at `path` unless that is empty. Throws `InputError`.
Authorities load_authorities(const std::string& path);

}  // namespace partylog::server
