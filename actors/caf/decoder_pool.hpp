#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "actors/caf/compatibility.hpp"
#include "actors/caf/scheduler.hpp"
#include "actors/messages.hpp"
#include "actors/threads_at_work.hpp"

namespace weir::actors {

/// Actors that decode one chunk at a time. There are as many as there have been chunks at once, so no chunk
/// waits behind another while a thread is free. They are reused because the end of any actor wakes CAF's
/// clock thread, and they end with the pool.
class DecoderPool : public std::enable_shared_from_this<DecoderPool> {
public:
  DecoderPool(caf::actor_system& system, const void* job, std::shared_ptr<ThreadsAtWork> threads)
      : system_{system}, job_{job}, threads_{std::move(threads)} {}

  void decode(std::function<Decoded()> decode, ActorOf<Decoded> receiver, size_t partition) {
    const Decoder decoder = take(partition);
    send_to(decoder, Order{[pool = shared_from_this(), decoder, partition, decode = std::move(decode),
                            receiver = std::move(receiver)] {
              Decoded decoded = decode();
              pool->give_back(decoder, partition);
              send_to(receiver, std::move(decoded));
            }});
  }

private:
  struct Order {
    std::function<void()> run;
  };
  using Decoder = ActorOf<Order>;

  struct DecoderActor : Decoder::base, Partitioned {
    DecoderActor(caf::actor_config& config, ThreadsAtWork::Seat seat, Partitioned home)
        : Decoder::base{config}, Partitioned{home}, seat_{std::move(seat)} {}

  protected:
    behavior_type make_behavior() override {
      return {[this](Local<Order>& order) {
        const ThreadsAtWork::Turn turn{seat_};
        order.message.run();
      }};
    }

  private:
    ThreadsAtWork::Seat seat_;
  };

  Decoder take(size_t partition) {
    const std::scoped_lock lock{mutex_};
    std::vector<Decoder>& idle = idle_[partition];
    if (idle.empty())
      return system_.spawn<DecoderActor>(threads_->add_seat(), Partitioned{partition, job_, true});
    Decoder decoder = std::move(idle.back());
    idle.pop_back();
    return decoder;
  }

  void give_back(Decoder decoder, size_t partition) {
    const std::scoped_lock lock{mutex_};
    idle_[partition].push_back(std::move(decoder));
  }

  caf::actor_system& system_;
  const void* job_;
  std::shared_ptr<ThreadsAtWork> threads_;
  std::mutex mutex_;
  /// By the partition whose thread they prefer.
  std::map<size_t, std::vector<Decoder>> idle_;
};

}  // namespace weir::actors
