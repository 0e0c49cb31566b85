#include "clients/hbase/client.hpp"

#include <algorithm>
#include <chrono>
#include <numeric>
#include <thread>

namespace weir::hbase {
namespace {

/// A server gives each call one thread, so a large flush goes as several calls at a time.
constexpr size_t most_mutations_per_call = 1000;
constexpr size_t most_gets_per_call = 250;
constexpr size_t most_open_calls = 16;
/// Far below what a server refuses.
constexpr size_t most_cell_bytes_per_call = 16 << 20;

struct Call {
  const HostPort* server;
  std::vector<RegionActions> parts;
  size_t actions = 0;
  /// Set once it is sent.
  Connection* connection = nullptr;
  uint32_t number = 0;
};

/// `numbers` are in the order of their keys.
std::vector<Call> plan_calls(const Locator& locator, std::span<const std::string_view> keys,
                             std::span<const uint32_t> numbers, size_t most_per_call) {
  std::vector<Call> calls;
  std::map<HostPort, size_t> latest_call;
  while (!numbers.empty()) {
    const Region& region = locator.region_of(keys[numbers.front()]);
    const auto [latest, is_first] = latest_call.try_emplace(*region.server);
    if (is_first || calls[latest->second].actions == most_per_call) {
      latest->second = calls.size();
      calls.push_back({&*region.server});
    }
    Call& call = calls[latest->second];
    const auto beyond = std::ranges::partition_point(
        numbers, [&](uint32_t number) { return !region.keys.ends_before(keys[number]); });
    const size_t count = std::min<size_t>(beyond - numbers.begin(), most_per_call - call.actions);
    call.parts.push_back({region.name, numbers.first(count)});
    call.actions += count;
    numbers = numbers.subspan(count);
  }
  return calls;
}

/// Notes an error of the environment in `setback`, and goes on.
void tolerating(std::optional<Error>& setback, const auto& step) {
  try {
    step();
  } catch (Error& error) {
    if (error.cause() != Error::Cause::environment) throw;
    setback = std::move(error);
  }
}

}  // namespace

std::vector<std::string> Client::get(std::span<const std::string_view> keys, Families families) {
  std::vector<std::string> rows(keys.size());
  perform({.keys = keys,
           .most_per_call = most_gets_per_call,
           .request = [&](std::span<const RegionActions> parts) { return get_rows(parts, keys, families); },
           .on_done = [&](const Outcomes::Done& done) { rows[done.number] = done.cells; }});
  return rows;
}

void Client::mutate(std::span<const Mutation> mutations) {
  std::vector<std::string_view> keys;
  keys.reserve(mutations.size());
  bool deletes = false;
  size_t largest = 1;
  for (Mutation mutation : mutations) {
    largest = std::max(largest, mutation.cells.size());
    const Cell first = take_cell(mutation.cells);
    keys.push_back(first.key);
    deletes = deletes || first.kind != Cell::Kind::put;
  }
  perform(
      {.keys = keys,
       .most_per_call = std::clamp<size_t>(most_cell_bytes_per_call / largest, 1, most_mutations_per_call),
       .request = [&](std::span<const RegionActions> parts) { return mutate_rows(parts, mutations); },
       .on_done = [](const Outcomes::Done&) {}});
  // A delete also hides what is put later in the same millisecond.
  if (deletes) std::this_thread::sleep_for(std::chrono::milliseconds{1});
}

void Client::perform(const Work& work) {
  std::vector<uint32_t> pending(work.keys.size());
  std::iota(pending.begin(), pending.end(), 0);
  std::ranges::sort(pending, {}, [&](uint32_t number) { return work.keys[number]; });
  std::vector<bool> done(pending.size());
  locator_.follow_regions([&] {
    std::erase_if(pending, [&](uint32_t number) { return done[number]; });
    attempt(work, pending, done);
  });
}

// Every reply is awaited even after a setback. A write that was left on its way could overtake a later one.
void Client::attempt(const Work& work, std::span<const uint32_t> numbers, std::vector<bool>& done) {
  std::optional<Error> setback;
  const auto send = [&](Call& call) {
    Connection& connection =
        connections_.try_emplace(*call.server, *call.server, locator_.timeout()).first->second;
    call.number = connection.send(work.request(call.parts));
    call.connection = &connection;
  };
  const auto receive = [&](const Call& call) {
    if (call.connection == nullptr) return;
    Outcomes outcomes = decode_multi(call.connection->receive(call.number));
    for (const Outcomes::Done& action : outcomes.done) {
      if (action.number >= done.size()) throw garbled();
      work.on_done(action);
      done[action.number] = true;
    }
    if (outcomes.setback) setback = std::move(outcomes.setback);
  };

  std::vector<Call> calls = plan_calls(locator_, work.keys, numbers, work.most_per_call);
  size_t sent = 0;
  for (size_t received = 0; received < calls.size(); ++received) {
    for (; sent < std::min(calls.size(), received + most_open_calls); ++sent)
      tolerating(setback, [&] { send(calls[sent]); });
    tolerating(setback, [&] { receive(calls[received]); });
  }
  if (std::ranges::all_of(numbers, [&](uint32_t number) { return done[number]; })) return;
  connections_.clear();
  throw setback.value_or(garbled());
}

}  // namespace weir::hbase
