// The same as otlp_agent.py for Node's SDK. The argument is the exporter: http (JSON) or proto.
import process from "node:process";
import { ROOT_CONTEXT, SpanStatusCode, trace } from "@opentelemetry/api";
import { detectResources, envDetector } from "@opentelemetry/resources";
import { BasicTracerProvider, SimpleSpanProcessor } from "@opentelemetry/sdk-trace-base";

const { OTLPTraceExporter } = await import(`@opentelemetry/exporter-trace-otlp-${process.argv[2]}`);
const provider = new BasicTracerProvider({
  resource: detectResources({ detectors: [envDetector] }),
  spanProcessors: [new SimpleSpanProcessor(new OTLPTraceExporter())],
});
const tracer = provider.getTracer("agent");

for (const trial of [0, 1]) {
  const run = tracer.startSpan("run", { attributes: { "eval.task": "t1" } });
  const step = (name, attributes) =>
    tracer.startSpan(name, { attributes }, trace.setSpan(ROOT_CONTEXT, run));
  step("chat", {
    "gen_ai.operation.name": "chat",
    "gen_ai.usage.input_tokens": 300,
    "gen_ai.usage.output_tokens": 5,
  }).end();
  step("tool", { "gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": "refund" })
    .setStatus({ code: trial ? SpanStatusCode.ERROR : SpanStatusCode.OK })
    .end();
  run.setAttributes({ "eval.trial": trial, "eval.confidence": 0.75 });
  run.addEvent("gen_ai.evaluation.result", { "gen_ai.evaluation.score.value": 1 - trial });
  run.end();
}
await provider.forceFlush();
await provider.shutdown();
