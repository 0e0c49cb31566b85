#pragma once

#include <chrono>
#include <utility>

#include <caf/actor_system.hpp>
#include <caf/actor_system_config.hpp>
#include <caf/allowed_unsafe_message_type.hpp>
#include <caf/event_based_actor.hpp>
#include <caf/send.hpp>
#include <caf/typed_event_based_actor.hpp>

#include "weir/values.hpp"

/// All that we use of CAF 0.17 which CAF 1.x spells differently, but for the scheduler.
namespace weir::actors {

/// Wraps a message that stays in this process, and so needs no serialization.
template <class Message>
struct Local {
  Message message;
};

}  // namespace weir::actors

template <class Message>
struct caf::allowed_unsafe_message_type<weir::actors::Local<Message>> : std::true_type {};

namespace weir::actors {

/// The handle of an actor that takes `Messages` and answers none.
template <class... Messages>
using ActorOf = caf::typed_actor<caf::reacts_to<Local<Messages>>...>;

template <class Handle, class Message>
void send_to(const Handle& receiver, Message message) {
  caf::anon_send(receiver, Local<Message>{std::move(message)});
}

template <class Handle, class Message>
void send_urgently_to(const Handle& receiver, Message message) {
  caf::anon_send<caf::message_priority::high>(receiver, Local<Message>{std::move(message)});
}

/// Has the actor call `ring` after `delay`, unless it has ended. This is the timeout of a request that is
/// never sent, because a delayed message would keep the actor, and its thread, until the time had come.
template <class Ring>
void remind(caf::scheduled_actor& self, Millis delay, Ring ring) {
  const caf::message_id request = self.new_request_id(caf::message_priority::normal);
  self.add_multiplexed_response_handler(request.response_id(),
                                        caf::behavior{[ring](caf::error& /*timeout*/) { ring(); }});
  self.request_response_timeout(caf::duration{std::chrono::milliseconds{delay}}, request);
}

}  // namespace weir::actors
