// The module's C library numbers its thread-specific keys from zero, as the program's does, but both keep the
// values in the same slots of a thread. So Arrow's allocator would overwrite those of jemalloc or OpenSSL.
// These definitions come first in the module's namespace, and keep its values elsewhere. No destructors run,
// for this C library never hears that a thread ends.
#include <array>
#include <atomic>
#include <cerrno>

namespace {

using Key = unsigned;
constexpr Key most_keys = 128;

const void*& value_of(Key key) {
  thread_local std::array<const void*, most_keys> values{};
  return values[key % most_keys];
}

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

int pthread_key_create(Key* key, void (* /*destructor*/)(void*)) noexcept {
  static std::atomic<Key> next{0};
  *key = next++;
  return *key < most_keys ? 0 : EAGAIN;
}

int pthread_key_delete(Key /*key*/) noexcept { return 0; }

void* pthread_getspecific(Key key) noexcept {
  return const_cast<void*>(value_of(key));  // NOLINT(cppcoreguidelines-pro-type-const-cast): as POSIX has it.
}

int pthread_setspecific(Key key, const void* pointer) noexcept {
  value_of(key) = pointer;
  return 0;
}
}
#pragma GCC visibility pop
