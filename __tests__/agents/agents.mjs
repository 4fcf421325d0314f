// How to run each real agent with no account, and how its model speaks.
// A step is { write: [file, text] }, { shell }, { mcp, input } or { say }.
import path from "node:path";
import { installed } from "../support/compilers.mjs";
import { json, lines } from "../support/project.mjs";

const PACKAGES = ["@openai/codex@0.177.3", "@google/gemini-cli@0.72.0"];

export const agentsDir = () => installed(PACKAGES.map((name) => name.split("/")[1]).join("+"), PACKAGES);

const command = (name) => path.join(agentsDir(), "node_modules/.bin", name);
const after = (items, isModels) => items.slice(items.findLastIndex(isModels) + 1);

const CODEX_FEATURES_OFF = [
  "plugins",
  "apps",
  "remote_plugin",
  "daemon_auto_start",
  "daemon_updates",
  "enable_request_compression",
];

function codexItem({ write, shell, mcp, input = {}, say }, id) {
  const call = (name, given) => ({ type: "function_call", call_id: id, name, arguments: JSON.stringify(given) });
  if (shell) return call("exec_command", { cmd: shell, login: false });
  if (mcp) return { ...call(mcp, input), namespace: "mcp__veredicto" };
  if (say) return { type: "message", role: "assistant", id, content: [{ type: "output_text", text: say }] };
  const added = write[1].trimEnd().replace(/^/gm, "+");
  const patch = lines("*** Begin Patch", `*** Add File: ${write[0]}`, added, "*** End Patch");
  return { type: "custom_tool_call", call_id: id, name: "apply_patch", input: patch };
}

const codex = {
  route: /^\/v1\/responses$/,
  news: ({ input }) => after(input, (item) => item.role === "assistant" || item.type?.endsWith("_call")),
  answer: (step, id) => [
    { type: "response.created", response: { id } },
    { type: "response.output_item.done", item: codexItem(step, id) },
    { type: "response.completed", response: { id, usage: { input_tokens: 1, output_tokens: 1, total_tokens: 2 } } },
  ],
  launch: (url, root, prompt) => ({
    words: [
      ...[command("codex"), "exec", "-s", "danger-full-access", "--dangerously-bypass-hook-trust"],
      // As `init` advises. It leaves this choice to the user.
      ...["verify", "refresh"].flatMap((tool) => ["-c", `mcp_servers.veredicto.tools.${tool}.approval_mode="approve"`]),
      prompt,
    ],
    variables: { SCRIPTED_KEY: "none" },
    home: {
      ".codex/config.toml": lines(
        'model_provider = "scripted"',
        "check_for_update_on_startup = false",
        'web_search = "disabled"',
        "analytics.enabled = false",
        "feedback.enabled = false",
        ...CODEX_FEATURES_OFF.map((name) => `features.${name} = false`),
        `projects.${JSON.stringify(root)}.trust_level = "trusted"`,
        "[model_providers.scripted]",
        'name = "scripted"',
        `base_url = "${url}/v1"`,
        'wire_api = "responses"',
        'env_key = "SCRIPTED_KEY"',
      ),
    },
  }),
};

function geminiPart({ write, shell, mcp, input = {}, say }) {
  if (shell) return { functionCall: { name: "run_shell_command", args: { command: shell } } };
  if (mcp) return { functionCall: { name: `mcp_veredicto_${mcp}`, args: input } };
  if (say) return { text: say };
  return { functionCall: { name: "write_file", args: { file_path: write[0], content: write[1] } } };
}

const gemini = {
  route: /:streamGenerateContent/,
  news: ({ contents }) => after(contents, ({ role }) => role === "model"),
  answer: (step) => [{ candidates: [{ content: { role: "model", parts: [geminiPart(step)] }, finishReason: "STOP" }] }],
  launch: (url, _root, prompt) => ({
    words: [command("gemini"), "-m", "gemini-2.5-pro", "--yolo", "-p", prompt],
    variables: {
      GEMINI_API_KEY: "none",
      GOOGLE_GEMINI_BASE_URL: url,
      GEMINI_CLI_TRUST_WORKSPACE: "true",
      GEMINI_CLI_NO_RELAUNCH: "true",
    },
    home: {
      ".gemini/settings.json": json({
        security: { auth: { selectedType: "gemini-api-key" } },
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
        tools: { useRipgrep: false },
      }),
    },
  }),
};

export const AGENTS = { codex, gemini };
