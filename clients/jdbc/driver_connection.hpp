#pragma once

#include "clients/jdbc/dialect.hpp"

namespace weir::jdbc {

/// Connects through the user's driver, in a JVM. Only a driver knows how its database writes names, so
/// statements have a notation of their own:
///
/// - A name in backticks takes the letter case that the database gives to bare names. One in double quotes
/// keeps
///   its own.
/// - Parameters are `?0`, `?1` and so on, in any order. They may be given for many rows, which go as one
/// batch.
/// - A statement after a `;` is run for the rows for which the one before it changed nothing.
std::unique_ptr<Connection> connect_by_driver(const Server& server);

/// The hint for when the driver is missing.
std::string driver_advice(const jvm::Jars& jars);

}  // namespace weir::jdbc
