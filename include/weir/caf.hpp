#pragma once

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <caf/actor_system.hpp>
#include <caf/allowed_unsafe_message_type.hpp>
#include <caf/scoped_actor.hpp>
#include <caf/send.hpp>
#include <caf/typed_event_based_actor.hpp>

#include "weir/feed.hpp"
#include "weir/query.hpp"

/// For programs that use CAF themselves. No other header of weir needs CAF, and `weir.hpp` leaves this one
/// out.
namespace weir {

struct HostSystem {
  caf::actor_system* system;
};

/// For a `Session` or a `Runtime` whose jobs run on `system`, which must outlive them.
inline RuntimeOptions running_on(caf::actor_system& system) {
  return {.host = std::make_shared<const HostSystem>(HostSystem{&system})};
}

/// The messages stay in one process, so their types need no registration.
namespace message {

template <class T>
struct Changes {
  std::vector<Change<T>> changes;
};
struct Watermark {
  Instant time;
};
/// Nothing follows. To a feed's actor: close the table.
struct End {
  /// Set if the job has failed.
  std::optional<Error> error;
};

}  // namespace message
}  // namespace weir

template <class T>
struct caf::allowed_unsafe_message_type<weir::message::Changes<T>> : std::true_type {};
template <>
struct caf::allowed_unsafe_message_type<weir::message::Watermark> : std::true_type {};
template <>
struct caf::allowed_unsafe_message_type<weir::message::End> : std::true_type {};

namespace weir {

/// Answers `Changes` once the table has taken them, so a sender that awaits the answers is held back.
/// A refusal is a `caf::sec::runtime_error` with weir's message.
template <class T>
using FeedActor = caf::typed_actor<caf::reacts_to<message::Changes<T>>, caf::reacts_to<message::End>>;

/// Hears a query. The job waits until each message has been handled, and fails if the actor has gone.
template <class T>
using ResultActor = caf::typed_actor<caf::reacts_to<message::Changes<T>>, caf::reacts_to<message::Watermark>,
                                     caf::reacts_to<message::End>>;

/// The actor has a thread of its own, on which it waits for room, and lasts as long as its handles.
template <class T>
FeedActor<T> spawn_feed(caf::actor_system& system, Feed<T> feed) {
  const auto behaviour = [](FeedActor<T>::pointer /*self*/, const Feed<T>& table) {
    return typename FeedActor<T>::behavior_type{
        [table](const message::Changes<T>& rows) -> caf::result<void> {
          try {
            table.push_all(rows.changes);
            return caf::unit;
          } catch (const std::exception& error) {
            return caf::make_error(caf::sec::runtime_error, std::string{error.what()});
          }
        },
        [table](const message::End& /*end*/) { table.close(); }};
  };
  return system.spawn<caf::detached>(behaviour, std::move(feed));
}

/// Sends a query's changes and watermarks to an actor, and `End` at the last. The actor must not wait for the
/// job, as destroying the handle does, while the job is waiting for the actor.
template <class T>
Job subscribe(Session& session, std::string sql, ResultActor<T> receiver) {
  const auto caller = std::make_shared<caf::scoped_actor>(receiver.home_system(), true);
  const auto ask = [caller, receiver](auto content) {
    (*caller)
        ->request(receiver, caf::infinite, std::move(content))
        .receive([] {},
                 [&](const caf::error& error) {
                   throw Error{"the actor that hears the query has failed: " +
                               receiver.home_system().render(error)};
                 });
  };
  const auto on_rows = [ask](const Batch& batch) {
    const RowReader<T> reader{batch.columns()};
    message::Changes<T> rows;
    rows.changes.reserve(batch.size());
    for (const RowIndex row : batch.rows()) rows.changes.push_back({batch.kind(row), reader(row)});
    ask(std::move(rows));
  };
  return detail::deliver(
      session, std::move(sql),
      {.shape = shape_of<T>(),
       .on_rows = on_rows,
       .on_watermark = [ask](Instant time) { ask(message::Watermark{time}); },
       .on_end =
           [receiver](const std::optional<Error>& error) { caf::anon_send(receiver, message::End{error}); }});
}

}  // namespace weir
