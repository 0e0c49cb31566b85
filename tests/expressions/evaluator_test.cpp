#include "expressions/evaluator.hpp"

#include <catch2/catch.hpp>

#include "expressions/casts/cast.hpp"
#include "expressions/folding.hpp"
#include "expressions/functions/registry.hpp"
#include "tests/support/changelog.hpp"

namespace weir::test {
namespace {

ExprPtr call(std::string_view name, std::vector<ExprPtr> arguments, const Span& span = {}) {
  return builtin_functions().resolve(name, std::move(arguments), {}, span);
}

ExprPtr number(int64_t value) { return literal(constant<int64_t>(Type::integer().not_null(), value)); }
ExprPtr input() { return column_ref(0, Type::integer()); }
Batch numbers(std::string_view text) { return changelog({Type::integer()}, text); }

std::string evaluate(std::vector<ExprPtr> expressions, const Batch& batch) {
  return text_of(batch.with_columns(Evaluator{std::move(expressions)}.evaluate(batch)));
}

/// `SEEN(x)` is `x`, and notes each value that it is computed for.
class Witness {
public:
  Witness() {
    registry_.add({"SEEN"}).lifted(Type::integer(),
                                   [this](int64_t value) { return seen_.emplace_back(value); });
  }

  ExprPtr of(ExprPtr value) const { return registry_.resolve("SEEN", {std::move(value)}, {}); }
  const std::vector<int64_t>& seen() const { return seen_; }

private:
  FunctionRegistry registry_;
  std::vector<int64_t> seen_;
};

}  // namespace

TEST_CASE("equal subexpressions are computed once for each row, whichever branch asks first") {
  Witness witness;
  const ExprPtr large = call("IF", {call(">", {input(), number(2)}), witness.of(input()), number(0)});
  CHECK(evaluate({large, witness.of(input())}, numbers("+I 1 | +I 3 | +I NULL | +I 2 | +I 4")) ==
        "+I 0 1 | +I 3 3 | +I 0 NULL | +I 0 2 | +I 4 4");
  CHECK(witness.seen() == std::vector<int64_t>{3, 4, 1, 2});
}

TEST_CASE("functions that share a JSON text agree on it, in any branch and however much text a batch has") {
  const auto text = [](std::string_view value) { return literal(constant_text(Type::string(), value)); };
  const auto exists = [&](std::string_view path) {
    return call("JSON_EXISTS", {column_ref(0, Type::string()), text(path), text("FALSE")});
  };
  const std::string filler(GENERATE(1, 3'000'000), 'x');
  const Batch batch = changelog({Type::string()}, R"(+I {"a":")" + filler + R"("} | +I NULL | +I {"b":")" +
                                                      filler + R"("} | +I {"a":1,"b":2} | +I {"a":)");
  const ExprPtr both = call("AND", {exists("$.a"), exists("$.b")});
  CHECK(evaluate({both, exists("$.b")}, batch) ==
        "+I FALSE FALSE | +I NULL NULL | +I FALSE TRUE | +I TRUE TRUE | +I FALSE FALSE");
}

TEST_CASE("a deeply shared expression costs no more than its distinct parts") {
  const auto tower = [] {
    ExprPtr value = input();
    for (int level = 0; level < 100; ++level) value = call("GREATEST", {value, value});
    return value;
  };
  CHECK(columns_used(fold_constants(tower())) == std::vector{0});
  CHECK(evaluate({tower(), tower()}, numbers("+I 7")) == "+I 7 7");
}

TEST_CASE("each condition sees only the rows that those before it left open") {
  const ExprPtr divides = call("=", {call("MOD", {number(6), input()}), number(0)});
  const ExprPtr is_zero = call("=", {input(), number(0)});
  const Batch batch = numbers("+I 0 | +I 3 | +I 4 | +I NULL");
  const auto matching = [&](std::vector<ExprPtr> conditions) {
    return text_of(batch.select(Evaluator{std::move(conditions)}.matching_rows(batch)));
  };
  CHECK(matching({call("NOT", {is_zero}), divides}) == "+I 3");
  CHECK(matching({call("OR", {is_zero, divides})}) == "+I 0 | +I 3");
  CHECK(matching({call("NOT", {call("OR", {is_zero, divides})})}) == "+I 4");
  CHECK(evaluate({call("OR", {is_zero, divides})}, batch) == "+I TRUE | +I TRUE | +I FALSE | +I NULL");
}

TEST_CASE("constants are folded, but one that fails waits for a row to reach it") {
  CHECK(constant_value(*call("+", {number(1), number(2)})) != nullptr);
  const ExprPtr value = call("COALESCE", {input(), call("/", {number(1), number(0)})});
  CHECK(evaluate({value}, numbers("+I 5")) == "+I 5");
  CHECK_THROWS_WITH(evaluate({value}, numbers("+I NULL")), "division by zero");
}

TEST_CASE("two calls of RAND differ, and one that is used twice does not") {
  const ExprPtr random = call("RAND", {});
  CHECK(evaluate({call("=", {random, random}), call("=", {random, call("RAND", {})})}, numbers("+I 1")) ==
        "+I TRUE FALSE");
}

TEST_CASE("an error names the innermost expression and its values") {
  const auto script = std::make_shared<const Script>(Script{"query", "1 + n * 1000"});
  const ExprPtr product = call("*", {input(), number(1000)}, {script, 4, 12});
  CHECK_THROWS_WITH(
      evaluate({call("+", {number(1), product}, {script, 0, 12})}, numbers("+I 1 | +I 1740000000")),
      "in 'n * 1000': 1740000000 * 1000 overflows INT");
}

TEST_CASE("a narrowing cast that overflows is an error, and NULL for TRY_CAST") {
  const Batch batch = numbers("+I 127 | +I 128");
  CHECK_THROWS_WITH(evaluate({cast(input(), Type::tinyint(), {})}, batch), "128 overflows TINYINT");
  CHECK_THROWS_WITH(evaluate({cast(input(), Type::decimal(3, 1), {})}, batch), "127 overflows DECIMAL(3, 1)");
  CHECK(evaluate({try_cast(input(), Type::tinyint(), {})}, batch) == "+I 127 | +I NULL");
}

TEST_CASE("only expressions that some row can make fail are fallible") {
  CHECK_FALSE(call("MOD", {input(), number(123)})->fallible());
  CHECK(call("MOD", {number(123), input()})->fallible());
  CHECK_FALSE(cast(input(), Type::decimal(12, 2), {})->fallible());
  CHECK(call("IS NULL", {cast(input(), Type::decimal(11, 2), {})})->fallible());
}

TEST_CASE("a call with the wrong arguments says what the function takes") {
  CHECK_THROWS_WITH(call("round", {}), "`ROUND` cannot be applied to (); it takes (number[, integer])");
}

}  // namespace weir::test
