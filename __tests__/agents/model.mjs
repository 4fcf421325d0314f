// A model on loopback that plays a script: each request gets the next step.
import { once } from "node:events";
import http from "node:http";
import { json as readJson } from "node:stream/consumers";

/** After the last step it only says that it is done. `heard` has, for each request, all that the model was told since its last answer. */
export async function scriptedModel(t, agent, steps) {
  const heard = [];
  const server = http.createServer(async (request, response) => {
    if (!agent.route.test(request.url)) return response.writeHead(404).end();
    heard.push(textsIn(agent.news(await readJson(request))).join("\n"));
    const events = agent.answer(steps[heard.length - 1] ?? { say: "Done." }, `step${heard.length}`);
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(""));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, heard };
}

function textsIn(value) {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(textsIn) : [];
}
