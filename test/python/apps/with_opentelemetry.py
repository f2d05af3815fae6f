import json
import sys

from openai import OpenAI
from opentelemetry import logs, trace
from opentelemetry.exporter.otlp.proto.http.log_exporter import OTLPLogExporter
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.logs import LoggerProvider
from opentelemetry.sdk.logs.export import BatchLogRecordProcessor
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor
from weather import THREAD, USER, ask, weather

if sys.argv[1] == "openinference":
    from openinference.instrumentation.openai import OpenAIInstrumentor
else:
    from opentelemetry.instrumentation.openai_v2 import OpenAIInstrumentor

traces, records = TracerProvider(), LoggerProvider()
traces.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
records.add_log_record_processor(BatchLogRecordProcessor(OTLPLogExporter(), max_export_batch_size=3))
trace.set_tracer_provider(traces)
logs.set_logger_provider(records)
OpenAIInstrumentor().instrument()
tracer = trace.get_tracer("weather")


def call_tool(**arguments):
    attributes = {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.call.arguments": json.dumps(arguments)}
    with tracer.start_as_current_span("weather", attributes=attributes) as span:
        result = weather(**arguments)
        span.set_attribute("gen_ai.tool.call.result", result)
        return result


with tracer.start_as_current_span("agent", attributes={"gen_ai.conversation.id": THREAD, "user.id": USER}):
    ask(OpenAI(), call_tool)
traces.shutdown()
records.shutdown()
