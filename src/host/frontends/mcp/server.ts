// The MCP tools. Each answers with a few lines for the model, and the whole result as structured content.
import { type CallToolResult, fromJsonSchema, type JsonSchemaType, McpServer } from "@modelcontextprotocol/server";
import type { VerifyCandidatesOptions, VerifyOptions } from "../../../../index.js";
import { namesBaseline } from "../../baselines.js";
import { invalid, messageOf, VeredictoError } from "../../errors.js";
import { ownVersion } from "../../folders.js";
import type { Pool } from "../../pool/pool.js";
import { baselineLine, renderCompact, renderVerified } from "../../render.js";
import { parseRequest, WORKING_TREE } from "../../requests.js";
import { askRust } from "../../stateless.js";
import { verify } from "../../verify.js";
import { optionWarnings, verifiedWithWarnings } from "../../warnings.js";

export interface McpOptions {
  pool(): Promise<Pool>;
  /** The folder whose package.json `verify` runs. */
  cwd: string;
  maxRequestBytes: number;
  maxCandidates: number;
  maxFileBytes?: number;
  /** Answer without structured content, which some agents show the model in place of the text. */
  textOnly: boolean;
  /** Takes the disk as the baseline of the hooks' tasks. */
  refreshTasks(): Promise<unknown>;
}

const CHECK = `Type-checks proposed changes to this project in milliseconds, without writing them. Use it in place of running tsc or the project's other checker.
Give each candidate an id and one of: edits (exact text replacements), patch (a unified diff), or files (whole texts; null deletes). Paths start at the tsconfig's folder. To check edits that are already on disk, call it with no arguments.
Each candidate is judged alone, and fails only for errors that are new since the baseline. In the reply, + is a new error, - a fixed one, * a fix, # a suppression, ? a warning or a change that was not checked, and ~ a changed export.`;

const VERIFY = `RUNS CODE: the project's package.json scripts, and any candidate's code, with the user's permissions. Gives one keep-or-revert verdict from types and tests.
Without candidates, it runs the type-check and test scripts on the working tree. With candidates (as for check), it type-checks each and runs the tests of those that pass in a scratch copy. Read the summary: it says what was NOT verified.`;

const REFRESH =
  "Accepts the project as it is on disk as the new baseline, so that its present errors stop counting as new, here and in the hooks. Use it after switching branches or when the user asks, never to get rid of errors that you made. check sees disk changes without it.";

const flag = (description: string): object => ({ type: "boolean", description });

/** `name` from the protocol's schema, with only the definitions that it needs. */
function schemaOf(...names: string[]): object {
  const { definitions, $schema, ...response } = require("../../../docs/veredicto.schema.json");
  const roots = names.map((name) => (name === "CheckResponse" ? response : definitions[name]));
  const needed = new Map<string, object>(roots.map((root, index) => [`#${index}`, root]));
  for (const schema of needed.values()) {
    for (const [, name = ""] of JSON.stringify(schema).matchAll(/#\/definitions\/(\w+)/g))
      needed.set(name, definitions[name]);
  }
  const used = Object.fromEntries([...needed].filter(([name]) => !name.startsWith("#")));
  return { type: "object", ...(roots.length === 1 ? roots[0] : { anyOf: roots }), definitions: used };
}

const schema = <T = Record<string, unknown>>(json: object) => fromJsonSchema<T>(json as JsonSchemaType);

async function answerInFull<T extends object>(
  work: () => Promise<T>,
  render: (value: T) => string,
): Promise<CallToolResult> {
  try {
    const value = await work();
    return { content: [{ type: "text", text: render(value) }], structuredContent: value as Record<string, unknown> };
  } catch (error) {
    return { content: [{ type: "text", text: `veredicto could not check: ${messageOf(error)}` }], isError: true };
  }
}

const answerInText: typeof answerInFull = async (work, render) => {
  const { structuredContent, ...rest } = await answerInFull(work, render);
  return rest;
};

export function createMcpServer(settings: McpOptions): McpServer {
  const { pool, cwd, maxRequestBytes, maxCandidates, maxFileBytes, textOnly, refreshTasks } = settings;
  const answer = textOnly ? answerInText : answerInFull;
  // A tool that declares an output schema must give structured content.
  const output = (json: object) => (textOnly ? undefined : schema(json));
  const server = new McpServer({ name: "veredicto", version: ownVersion() });
  const candidates = {
    type: "array",
    minItems: 1,
    items: JSON.parse(askRust("candidateSchema", null), (key, value) =>
      key === "required" ? value.filter((name: string) => name !== "file") : value,
    ),
  };
  const forbidSuppressions = flag("Fail a candidate that adds @ts-ignore, a cast to any, or looser options");
  const requireCoverage = flag(
    "Fail a candidate with a change that could not be checked, such as a .ts file in no project",
  );
  const baselineInput = {
    base: { type: "string", description: "Judge this call against a git commit, such as main or HEAD" },
    sameOptions: flag("With base: check the commit under the present strictness options, as after turning strict on"),
    baseline: { type: "string", description: "Judge this call against a file that --save-baseline wrote" },
  };
  const parse = (input: object): ReturnType<typeof parseRequest> => {
    const json = JSON.stringify(input);
    if (Buffer.byteLength(json) > maxRequestBytes)
      throw new VeredictoError(
        "too_large",
        `the request is over the limit of ${maxRequestBytes} bytes: raise --max-request-bytes`,
      );
    return parseRequest(json, maxCandidates);
  };

  const checkInput = {
    candidates,
    fixes: flag("Also offer fixes, each re-checked"),
    repair: flag("Also apply the plain fixes (imports, spelling, await) and return the files"),
    withFiles: flag("Also return the texts that each candidate produces"),
    failFast: flag("Stop each check at its first new error"),
    impact: flag("Also report the changed exports and the tests that the change reaches"),
    forbidSuppressions,
    requireCoverage,
    ...baselineInput,
    timeoutMs: { type: "integer", minimum: 1, description: "The time allowed for one candidate" },
  };
  server.registerTool(
    "check",
    {
      title: "Type-check candidate changes",
      description: CHECK,
      inputSchema: schema({ type: "object", properties: checkInput }),
      outputSchema: output(schemaOf("CheckResponse")),
      annotations: { readOnlyHint: true, openWorldHint: false },
    },
    (input, { mcpReq: { signal } }) =>
      answer(
        async () => {
          const { candidates, options, warnings } = parse({ candidates: [WORKING_TREE], ...input });
          if (options.saveBaseline !== undefined)
            throw invalid("this tool writes no file: run veredicto check --save-baseline FILE");
          return (await pool()).run(candidates, { ...options, warnings, maxFileBytes, signal });
        },
        (response) => renderCompact(response),
      ),
  );

  const verifyInput = {
    candidates,
    testBaseline: flag("With candidates: fail only for tests that newly fail"),
    affected: flag("With candidates: run only the test files that the change reaches"),
    protectTests: flag("With candidates: undo their changes to tests, snapshots, runner configs and scripts"),
    testPatch: { type: "string", description: "With candidates: a patch with more tests, laid over each of them" },
    mustPass: { type: "array", items: { type: "string" }, description: "With candidates: tests that have to pass" },
    skipTypecheck: flag("Do not check types"),
    skipTests: flag("Do not run the tests"),
    forbidSuppressions,
    requireCoverage,
    ...baselineInput,
    timeoutMs: { type: "integer", minimum: 1, description: "The time allowed for one script" },
  };
  server.registerTool(
    "verify",
    {
      title: "Run the type check and the tests",
      description: VERIFY,
      inputSchema: schema<VerifyOptions & Partial<VerifyCandidatesOptions>>({
        type: "object",
        properties: verifyInput,
      }),
      outputSchema: output(schemaOf("VerifyReport", "VerifyResponse")),
      annotations: { readOnlyHint: false, destructiveHint: true, openWorldHint: true },
    },
    (input, { mcpReq: { signal } }) => {
      const warnings = optionWarnings(input, verifyInput);
      // The library has options that a model must not set, such as the script to run.
      const allowed = Object.fromEntries(Object.entries(input).filter(([name]) => Object.hasOwn(verifyInput, name)));
      const options = { ...allowed, cwd, signal, maxFileBytes };
      return answer(
        async () => {
          if (!input.candidates && !namesBaseline(input)) return verify(options);
          const { candidates } = parse({ candidates: [WORKING_TREE], ...allowed });
          const reply = await verify({ ...options, candidates, session: await pool() });
          return verifiedWithWarnings(reply, warnings);
        },
        (reply) => {
          const warned = warnings.map(({ code, message }) => `? ${code} ${message}`);
          return [renderVerified(reply, { base: process.cwd() }), ...warned].join("\n");
        },
      );
    },
  );

  server.registerTool(
    "refresh",
    {
      title: "Take the disk as the baseline",
      description: REFRESH,
      inputSchema: schema({ type: "object", properties: {} }),
      outputSchema: output({
        type: "object",
        properties: { baseline: schemaOf("BaselineInfo") },
        required: ["baseline"],
      }),
      annotations: { readOnlyHint: false, destructiveHint: false, idempotentHint: true, openWorldHint: false },
    },
    () =>
      answer(
        async () => {
          const baseline = await (await pool()).refresh();
          await refreshTasks();
          return { baseline };
        },
        ({ baseline }) => baselineLine(baseline.errorCount),
      ),
  );
  return server;
}
