#pragma once

/// For TCP sockets. These do what the system allows, and cannot fail.
namespace weir {

/// Has a wait for a host that has vanished end after some minutes, and not after hours.
void probe_when_idle(int socket);

/// Has closing drop what has not been delivered. The system would go on sending a request that was given up
/// on, which could then overwrite what a later connection has written.
void abort_on_close(int socket);

}  // namespace weir
