/** OTLP's binary encoding, read into the same objects as its JSON encoding. */
import protobuf from "protobufjs";
import { badRequest, messageOf, RequestError, tooLarge } from "../../lib/errors.ts";
import { limits } from "../../lib/limits.ts";

// The fields that we use. As proto2, a string that is not UTF-8 is repaired instead of failing the whole request.
const { root } = protobuf.parse(`
  syntax = "proto2";
  message AnyValue {
    optional string string_value = 1; optional bool bool_value = 2; optional int64 int_value = 3;
    optional double double_value = 4; optional ArrayValue array_value = 5;
    optional KeyValueList kvlist_value = 6; optional bytes bytes_value = 7;
  }
  message ArrayValue { repeated AnyValue values = 1; }
  message KeyValueList { repeated KeyValue values = 1; }
  message KeyValue { optional string key = 1; optional AnyValue value = 2; }
  message Resource { repeated KeyValue attributes = 1; }
  message Scope { optional string name = 1; optional string version = 2; repeated KeyValue attributes = 3; }

  message Traces { repeated ResourceSpans resource_spans = 1; }
  message ResourceSpans { optional Resource resource = 1; repeated ScopeSpans scope_spans = 2; }
  message ScopeSpans { optional Scope scope = 1; repeated Span spans = 2; }
  message Span {
    optional bytes trace_id = 1; optional bytes span_id = 2; optional bytes parent_span_id = 4;
    optional string name = 5; optional fixed64 start_time_unix_nano = 7; optional fixed64 end_time_unix_nano = 8;
    repeated KeyValue attributes = 9; repeated Event events = 11; repeated Link links = 13;
    optional SpanStatus status = 15;
  }
  message Event { optional fixed64 time_unix_nano = 1; optional string name = 2; repeated KeyValue attributes = 3; }
  message Link { optional bytes trace_id = 1; optional bytes span_id = 2; repeated KeyValue attributes = 4; }
  message SpanStatus { optional string message = 2; optional int32 code = 3; }

  message Logs { repeated ResourceLogs resource_logs = 1; }
  message ResourceLogs { repeated ScopeLogs scope_logs = 2; }
  message ScopeLogs { repeated LogRecord log_records = 2; }
  message LogRecord {
    optional fixed64 time_unix_nano = 1; optional AnyValue body = 5; repeated KeyValue attributes = 6;
    optional bytes trace_id = 9; optional bytes span_id = 10; optional fixed64 observed_time_unix_nano = 11;
    optional string event_name = 12;
  }

  message Reply { optional PartialSuccess partial_success = 1; }
  message PartialSuccess { optional int64 rejected = 1; optional string error_message = 2; }
  message Status { optional string message = 2; }
`);

// Each level of a value takes three messages. With room to spare, a value that is too deep costs only its span.
protobuf.Reader.recursionLimit = limits.nesting * 5;

/** Two bytes can spell an object of a hundred times that, so the body's size alone does not bound memory. */
class CountingReader extends protobuf.BufferReader {
  #fields = 0;

  override tag(): number {
    if (++this.#fields <= limits.protobufFields) return super.tag();
    throw tooLarge(
      `This request is over the limit of ${limits.protobufFields} fields. Send smaller batches.`,
    );
  }
}

export function decodeProtobuf(type: "Traces" | "Logs", body: Buffer): unknown {
  try {
    return root.lookupType(type).decode(new CountingReader(body));
  } catch (error) {
    if (error instanceof RequestError) throw error;
    throw badRequest(`The request body is not OTLP in protobuf: ${messageOf(error)}`);
  }
}

export function encodeProtobuf(
  type: "Traces" | "Reply" | "Status",
  message: object,
): Uint8Array<ArrayBuffer> {
  return Uint8Array.from(root.lookupType(type).encode(message).finish());
}
