#pragma once

#include <string>
#include <string_view>

#include "weir/detail/state_type.hpp"

/// How snapshots hold the objects of users' state: Boost's library version, then a binary archive without a
/// header. This is part of the checkpoint format.
namespace weir {

void append_object(std::string& out, const detail::StateType& type, const void* object);
/// Fills a new object. Throws unless it takes exactly these bytes.
void load_object(std::string_view bytes, const detail::StateType& type, void* object);

}  // namespace weir
