#include "actors/wire/error_codec.hpp"

namespace weir::wire {
namespace {

void write_span(Writer& out, const Span& span) {
  out.put(span.known());
  if (!span.known()) return;
  out.put_text(span.script->name);
  out.put_text(span.script->text);
  out.put(span.begin);
  out.put(span.end);
}

Span read_span(Reader& in) {
  if (!in.take_flag()) return {};
  Script script{std::string{in.take_text()}, std::string{in.take_text()}};
  Span span{std::make_shared<const Script>(std::move(script)), in.take<uint32_t>(), in.take<uint32_t>()};
  if (span.begin > span.end || span.end > span.script->text.size())
    throw malformed("an error points outside its script");
  return span;
}

}  // namespace

void write_error(Writer& out, const Error& error) {
  out.put_text(error.what());
  out.put(error.cause() == Error::Cause::environment);
  out.put_text(error.hint());
  write_span(out, error.span());
  out.put<uint32_t>(error.labels().size());
  for (const Error::Label& label : error.labels()) {
    out.put_text(label.text);
    write_span(out, label.span);
  }
}

Error read_error(Reader& in) {
  Error error{std::string{in.take_text()}, in.take_flag() ? Error::Cause::environment : Error::Cause::input};
  error = std::move(error).hint(std::string{in.take_text()});
  error = std::move(error).at(read_span(in));
  for (auto left = in.take<uint32_t>(); left > 0; --left) {
    std::string text{in.take_text()};
    error = std::move(error).also(read_span(in), std::move(text));
  }
  return error;
}

}  // namespace weir::wire
