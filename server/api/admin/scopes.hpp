#pragma once

#include "server/auth/admin_keys.hpp"
#include "server/net/reply.hpp"

// What a named key may do. The node that takes a request checks it, so the writer knows no keys.
namespace partylog::server::admin {

/// The 403 for a key that lacks `scope`.
Reply out_of_scope(const AdminKey& key, Scope scope);

/// The scope that a line of `apply` needs. Empty if any will do. Throws `InputError`.
std::optional<Scope> scope_for(json::object& line);

/// Begins the `origin` of a request with the name of its key.
void sign(json::object& request, const AdminKey& key);

}  // namespace partylog::server::admin
