#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "expressions/functions/call_site.hpp"
#include "expressions/functions/parameter.hpp"

namespace weir {

/// What the function reference says of a function. Names are in upper case.
struct FunctionDoc {
  std::string_view name;
  std::string_view usage;
  /// One sentence.
  std::string_view summary;
  std::vector<std::string_view> aliases;
};

/// Makes the expression for a call whose arguments suit an overload's parameters. It may return null to
/// pass the call on to the next overload.
using Resolver = std::function<ExprPtr(CallSite& call)>;

/// A scalar function or an operator. A call takes the first overload that suits it.
///
///     registry.add({"SIN", "SIN(x)", "The sine of `x` radians."}).lifted([](double x) { return std::sin(x);
///     });
class Function {
public:
  struct Overload {
    std::vector<Parameter> parameters;
    Resolver resolve;
  };

  Function(std::string_view family, FunctionDoc doc) : family_{family}, doc_{std::move(doc)} {}

  std::string_view family() const { return family_; }
  const FunctionDoc& doc() const { return doc_; }
  const CallTraits& traits() const { return traits_; }
  const std::vector<Overload>& overloads() const { return overloads_; }

  /// These hold for all overloads; `CallSite` has the same for one.
  Function& fallible();
  Function& nondeterministic();
  Function& nullable();
  Function& unfoldable();

  Function& overload(std::vector<Parameter> parameters, Resolver resolve);
  Function& overload(std::vector<Parameter> parameters, Type result, ColumnFunction function);

  /// An overload that is `function` of single values: see `lift`.
  template <class Callable>
  Function& lifted(std::vector<Parameter> parameters, Type result, Callable function) {
    return overload(std::move(parameters), std::move(result), lift(std::move(function)));
  }
  /// The parameters follow from the C++ ones: BOOLEAN, an integer, a number as DOUBLE, TIMESTAMP or text.
  template <class Callable>
  Function& lifted(Type result, Callable function) {
    return lifted(parameters_of(lifting::SignatureOf<Callable>{}), std::move(result), std::move(function));
  }
  /// So does the result: BOOLEAN, INT for `int32_t`, BIGINT, DOUBLE or STRING.
  template <class Callable>
  Function& lifted(Callable function) {
    return lifted(result_of(lifting::SignatureOf<Callable>{}), std::move(function));
  }

private:
  template <class T>
  using Tag = std::type_identity<T>;

  static Parameter parameter_for(Tag<bool>) { return param::boolean; }
  static Parameter parameter_for(Tag<int64_t>) { return param::integer; }
  static Parameter parameter_for(Tag<double>) { return param::real; }
  static Parameter parameter_for(Tag<Timestamp>) { return param::timestamp; }
  static Parameter parameter_for(Tag<std::string_view>) { return param::text; }

  static Type type_for(Tag<bool>) { return Type::boolean(); }
  static Type type_for(Tag<int32_t>) { return Type::integer(); }
  static Type type_for(Tag<int64_t>) { return Type::bigint(); }
  static Type type_for(Tag<double>) { return Type::float64(); }
  static Type type_for(Tag<std::string_view>) { return Type::string(); }
  static Type type_for(Tag<std::string>) { return Type::string(); }
  static Type type_for(Tag<Slice>) { return Type::string(); }

  template <class Result, class... Parameters>
  static std::vector<Parameter> parameters_of(lifting::Signature<Result, Parameters...>) {
    return {parameter_for(Tag<lifting::Value<Parameters>>{})...};
  }
  template <class Result, class... Parameters>
  static Type result_of(lifting::Signature<Result, Parameters...>) {
    return type_for(Tag<lifting::Value<Result>>{});
  }

  std::string_view family_;
  FunctionDoc doc_;
  CallTraits traits_;
  std::vector<Overload> overloads_;
};

}  // namespace weir
