find_library(CAF_CORE_LIBRARY caf_core REQUIRED)
find_library(CAF_IO_LIBRARY caf_io REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(Threads REQUIRED)

weir_layer(actors weir_checkpoints ${CAF_CORE_LIBRARY} ${CAF_IO_LIBRARY} OpenSSL::SSL Threads::Threads)

# GCC 12 warns falsely when a variant of variants is moved.
file(GLOB envelope_sources nodes/*.cpp caf/actor_system.cpp)
set_source_files_properties(${envelope_sources} PROPERTIES COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
