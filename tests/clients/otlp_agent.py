"""A simulated agent that OpenTelemetry's Python SDK traces. Each span goes in its own request."""
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor
from opentelemetry.trace import StatusCode

provider = TracerProvider()
provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter(), max_export_batch_size=1))
tracer = provider.get_tracer("agent")

for trial in range(2):
    with tracer.start_as_current_span("run", attributes={"eval.task": "t1"}) as run:
        tracer.start_span("chat", attributes={
            "gen_ai.operation.name": "chat", "gen_ai.usage.input_tokens": 300,
            "gen_ai.usage.output_tokens": 5}).end()
        with tracer.start_as_current_span("tool", attributes={
                "gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": "refund"}) as tool:
            tool.set_status(StatusCode.ERROR if trial else StatusCode.OK)
        run.set_attributes({"eval.trial": trial, "eval.confidence": 0.75})
        run.add_event("gen_ai.evaluation.result", {"gen_ai.evaluation.score.value": 1 - trial})
provider.shutdown()
