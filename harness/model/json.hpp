#pragma once

#include "model/proof.hpp"
#include "model/protocol.hpp"
#include "model/report.hpp"

namespace cuconform::model {

/// For the types that a json.cpp lists, here or in a command.
template <class Value>
std::string to_json(const Value& value);

/// It stores once the helpers that its claims share.
template <>
std::string to_json(const Report& value);

/// A line to a claim, without the fields that a reader gets right by default.
std::string to_baseline_json(const Report& baseline);

/// Throws InputError, naming the cause, unless `text` is a report or baseline that this version can
/// read.
Report parse_report(std::string_view text);

/// The same, but sooner, since it reads no statement, source, code, evidence, plot or passed check.
Report parse_report_without_bulk(std::string_view text);

Proof parse_proof(std::string_view text);

/// For Catalog, ReproducerSources, Probe, Reply and Api. The line ends with a newline.
template <class Message>
std::string to_line(const Message& message);

/// Throws InputError if the line is not such a message.
template <class Message>
Message from_line(std::string_view line);

} // namespace cuconform::model
