// The example's agent on the official Node SDKs: sdk_agent.mjs chat|responses|messages [stream]
import { readFileSync } from "node:fs";
import process from "node:process";

const model = "simulated-model";
const streams = process.argv.includes("stream");
const schema = { type: "object", properties: { order_id: { type: "string" } } };

function getOrder({ order_id }) {
  const number = Number(order_id.slice(2));
  return {
    order_status: ["delivered", "shipped", "packed"][number % 3],
    line_items: [
      { unit_price: 5 + (number % 40), quantity: 1 + (number % 4) },
      { unit_price: 3 + (number % 7), quantity: 2 },
    ],
  };
}

function refundOrder(input) {
  const delivered = getOrder(input).order_status === "delivered";
  return { refund_note: delivered ? "refunded" : "refunded before delivery" };
}

const functions = { get_order: getOrder, refund_order: refundOrder };
const names = Object.keys(functions);
const use = (name, input) => JSON.stringify(functions[name](input));
const ask = (api, final, request) =>
  streams ? api.stream({ model, ...request })[final]() : api.create({ model, ...request });

async function chat(messages) {
  const api = new (await import("openai")).default().chat.completions;
  const tools = names.map((name) => ({ type: "function", function: { name, parameters: schema } }));
  for (;;) {
    const { message } = (await ask(api, "finalChatCompletion", { messages, tools })).choices[0];
    if (!message.tool_calls?.length) return message.content;
    messages.push(message);
    for (const { id, function: call } of message.tool_calls)
      messages.push({ role: "tool", tool_call_id: id, content: use(call.name, JSON.parse(call.arguments)) });
  }
}

async function responses(input) {
  const api = new (await import("openai")).default().responses;
  const tools = names.map((name) => ({ type: "function", name, parameters: schema }));
  for (;;) {
    const { output } = await ask(api, "finalResponse", { input, tools });
    const calls = output.filter((item) => item.type === "function_call");
    if (!calls.length) return output[0].content[0].text;
    input.push(...output);
    for (const { call_id, name, arguments: text } of calls)
      input.push({ type: "function_call_output", call_id, output: use(name, JSON.parse(text)) });
  }
}

async function messages(turns) {
  const api = new (await import("@anthropic-ai/sdk")).default().messages;
  const tools = names.map((name) => ({ name, input_schema: schema }));
  for (;;) {
    const { content } = await ask(api, "finalMessage", { messages: turns, tools, max_tokens: 200 });
    const results = content
      .filter((block) => block.type === "tool_use")
      .map(({ id, name, input }) => ({ type: "tool_result", tool_use_id: id, content: use(name, input) }));
    if (!results.length) return content[0].text;
    turns.push({ role: "assistant", content }, { role: "user", content: results });
  }
}

const loop = { chat, responses, messages }[process.argv[2]];
const answer = await loop([{ role: "user", content: readFileSync(0, "utf8") }]);
process.stdout.write(answer.trim().split("\n").pop());
