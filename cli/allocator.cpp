// The program allocates with jemalloc: batches are freed by another thread than made them, and state is
// millions of small blocks, and the C library's allocator is slow at both.
#include <jemalloc/jemalloc.h>

// The background thread gives freed pages back to the system even while the job is idle.
// Huge pages save most of the page faults and TLB misses of large state. Each arena takes some to itself,
// so there are few. NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables): jemalloc declares it.
const char* malloc_conf = "thp:always,metadata_thp:auto,narenas:2,background_thread:true";
