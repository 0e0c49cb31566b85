find_library(CAF_CORE_LIBRARY caf_core REQUIRED)
find_package(Threads REQUIRED)

weir_layer(actors weir_checkpoints ${CAF_CORE_LIBRARY} Threads::Threads)
