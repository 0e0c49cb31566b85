# A project of its own. It uses an installed weir, or with -DWEIR_GIT_URL=... builds one from that repository.
cmake_minimum_required(VERSION 3.25)
project(embed LANGUAGES CXX)

if(WEIR_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(weir GIT_REPOSITORY ${WEIR_GIT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(weir)
else()
  find_package(weir REQUIRED)
endif()

add_executable(embed main.cpp)
target_link_libraries(embed PRIVATE weir::weir)
