find_package(fmt REQUIRED)

add_executable(generate_events nexmark/generate_events.cpp)
target_link_libraries(generate_events PRIVATE weir_options fmt::fmt)
