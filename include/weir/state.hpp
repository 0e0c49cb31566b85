#pragma once

#include <chrono>
#include <concepts>
#include <optional>

#include <boost/archive/binary_iarchive.hpp>
#include <boost/archive/binary_oarchive.hpp>
#include <boost/serialization/deque.hpp>
#include <boost/serialization/map.hpp>
#include <boost/serialization/set.hpp>
#include <boost/serialization/string.hpp>
#include <boost/serialization/vector.hpp>
#include <boost/version.hpp>

#include "weir/detail/state_type.hpp"

/// The state of custom operators and aggregates is any type that Boost.Serialization can store:
///
///     void serialize(auto& archive, unsigned /*version*/) { archive & count & names; }
///
/// It lives as an ordinary object, and passes through an archive only when a checkpoint is written or read.
namespace weir::detail {

template <class State>
consteval StateType describe_state() {
  static_assert(std::default_initializable<State>,
                "state must be default-constructible: that is how a key starts");
  return {
      .id = &typeid(State),
      .create = []() -> void* { return new State{}; },
      .destroy = [](void* object) { delete static_cast<State*>(object); },
      .save = [](const void* object,
                 boost::archive::binary_oarchive& archive) { archive << *static_cast<const State*>(object); },
      .load = [](void* object,
                 boost::archive::binary_iarchive& archive) { archive >> *static_cast<State*>(object); }};
}

template <class State>
inline constexpr StateType state_type = describe_state<State>();

}  // namespace weir::detail

/// What rows are made of, and Boost has no `serialize` for.
namespace boost::serialization {

template <class Archive, class Count, class Period>
void serialize(Archive& archive, std::chrono::duration<Count, Period>& duration, unsigned /*version*/) {
  Count count = duration.count();
  archive & count;
  if constexpr (Archive::is_loading::value) duration = std::chrono::duration<Count, Period>{count};
}

template <class Archive, class Clock, class Unit>
void serialize(Archive& archive, std::chrono::time_point<Clock, Unit>& time, unsigned /*version*/) {
  Unit since_epoch = time.time_since_epoch();
  archive & since_epoch;
  if constexpr (Archive::is_loading::value) time = std::chrono::time_point<Clock, Unit>{since_epoch};
}

#if BOOST_VERSION < 108400
template <class Archive, class T>
void serialize(Archive& archive, std::optional<T>& value, unsigned /*version*/) {
  bool has_value = value.has_value();
  archive & has_value;
  if constexpr (Archive::is_loading::value) has_value ? void(value.emplace()) : value.reset();
  if (has_value) archive&* value;
}
#endif

}  // namespace boost::serialization
