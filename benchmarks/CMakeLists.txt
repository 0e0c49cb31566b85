find_package(fmt REQUIRED)

add_executable(generate_events nexmark/generate_events.cpp)
target_link_libraries(generate_events PRIVATE weir_options fmt::fmt)

add_executable(bench_embedding embedding.cpp)
target_link_libraries(bench_embedding PRIVATE weir::weir weir_options fmt::fmt)

add_executable(bench_composing composing.cpp)
target_link_libraries(bench_composing PRIVATE weir::weir weir_options fmt::fmt)

add_executable(bench_catalogue catalogue.cpp)
target_link_libraries(bench_catalogue PRIVATE weir::weir weir_options fmt::fmt)
