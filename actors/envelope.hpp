#pragma once

#include "actors/post.hpp"

/// The calls of `Post` as values, for the receivers that are in another process.
namespace weir::actors {

/// One of the processes of a job. Its workers are counted from 1.
using Site = uint32_t;
inline constexpr Site coordinator_site = 0;

struct Down {
  Link to;
  Element element;
};
struct Up {
  Link to;
  Feedback feedback;
};
struct ToTask {
  TaskId task;
  Instruction instruction;
};
using Envelope = std::variant<Down, Up, ToTask, Report>;

/// Sends an envelope to another site, with the promises that `Post` makes.
using Courier = std::function<void(Site, Envelope)>;

}  // namespace weir::actors
