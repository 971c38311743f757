// What the stub calls. Stubs in caches and bundles depend on these two signatures.
#pragma once

extern "C" {

// `anchor` is any address in the stub, which tells the host whose manifest to read.
void* ortx_host_register(void* session_options, const void* api_base, const void* anchor);
int ortx_host_add_external(const void* custom_op);
}
