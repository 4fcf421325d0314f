import type { Command, Values } from "./flags.js";

export const AGENTS = ["claude", "codex", "gemini", "cursor"] as const;
export const FORMATS = ["json", "ndjson", "compact", "pretty", "sarif", "github"] as const;

const project = {
  project: {
    value: "PATH",
    short: "p",
    multiple: true,
    help: "A tsconfig or a folder; repeatable (default: the nearest)",
  },
  workspace: { help: "Open every project of the workspace, as hook, mcp and verify do unless given --project" },
  "max-memory": { value: "N", help: "In a workspace: unload projects above so many MiB a worker (default: 2048)" },
  typescript: { value: "DIR", help: "The typescript package that judges (default: the project's own)" },
  "cache-dir": { value: "DIR", help: "Keep the cache here (default: veredicto in the user's cache folder)" },
  "no-cache": { help: "Neither read nor write the cache" },
} as const;

const checker = {
  checker: { value: "NAME", help: "typescript, vue-tsc, svelte-check, ty, pyright or mypy (default: by the project)" },
} as const;

const baseline = {
  base: { value: "REF", help: "Take this git commit as the baseline" },
  "same-options": { help: "With --base: check the commit as strictly as the working tree" },
  baseline: { value: "FILE", help: "Take the baseline that --save-baseline wrote, in any checkout" },
  "save-baseline": { value: "FILE", help: "Save the baseline in this file" },
} as const;

const candidates = {
  candidates: { value: "FILE", help: 'An array, {"candidates": [...]}, or one candidate a line; - reads stdin' },
  patch: {
    value: "FILE",
    multiple: true,
    help: "A diff, *** Begin Patch or SEARCH/REPLACE; - reads stdin; repeatable",
  },
  ...baseline,
  "forbid-suppressions": { help: "Fail a candidate that silences the checker" },
  "require-coverage": { help: "Fail a candidate with a change that could not be checked" },
  "max-request-bytes": { value: "BYTES", help: "The largest line or JSON value of --candidates (default: 256 MiB)" },
} as const;

const timeout = {
  timeout: { value: "MS", help: "The time for one candidate (default: 120000, or ten baseline checks)" },
} as const;
const fileLimit = {
  "max-file-bytes": { value: "BYTES", help: "The largest file or patch (default: 10 MiB)" },
} as const;

const compilerOptions = {
  "compiler-options": { value: "JSON", help: "Options that override the project's, as in a tsconfig" },
} as const;

const service = {
  ...project,
  ...checker,
  ...compilerOptions,
  ...baseline,
  workers: { value: "N", help: "The number of checker processes (default: the cores, at most 4)" },
  ...timeout,
  "max-request-bytes": { value: "BYTES", help: "The largest request (default: 20 MiB)" },
  "max-candidates": { value: "N", help: "The most candidates in a request (default: 10000)" },
  ...fileLimit,
} as const;

export const COMMANDS = {
  check: {
    about: "Judge candidate patches, or the working tree against a commit",
    flags: {
      ...project,
      ...checker,
      ...candidates,
      fixes: { help: "Offer re-checked fixes for the new errors" },
      repair: { help: "Apply high-confidence fixes, and return the files" },
      impact: { help: "Report changed exports, and the code and tests that they reach" },
      explain: { help: "Say why each file was re-checked" },
      full: { help: "Re-check every file" },
      "with-files": { help: "Return the texts that each candidate produces" },
      "fail-fast": { help: "Stop each check at its first new error" },
      ...compilerOptions,
      parallel: { help: "Use a worker for each core, at most 4" },
      workers: { value: "N", help: "Use this many workers (default: 1)" },
      daemon: { help: "Use the project's background session, and start it if need be" },
      refresh: { help: "With --daemon: take the disk as its new baseline first" },
      format: { value: "NAME", help: `${FORMATS.join(", ")} (default: json)` },
      compact: { help: "The same as --format compact" },
      ...timeout,
      ...fileLimit,
    },
  },
  verify: {
    about: "Give one keep-or-revert verdict from the types and the tests. This runs the project's scripts",
    flags: {
      cwd: { value: "DIR", short: "C", help: "The folder of the package.json (default: this one)" },
      "typecheck-script": {
        value: "NAME",
        help: "The script that checks types (default: typecheck). Candidates run it after their check",
      },
      "test-script": { value: "NAME", help: "The script that runs the tests (default: test)" },
      "skip-typecheck": { help: "Do not check types" },
      "skip-tests": { help: "Do not run the tests" },
      json: { help: "The same as --format json" },
      format: { value: "NAME", help: "pretty, json, or ndjson: a result a line, as each is ready (default: pretty)" },
      timeout: { value: "MS", help: "The time for one gate (default: 600000)" },
      ...candidates,
      "test-baseline": { help: "Fail a candidate only for tests that newly fail" },
      "protect-tests": {
        help: "Put the baseline's tests, snapshots, runner configs and scripts back over a candidate",
      },
      "test-patch": { value: "FILE", help: "Hidden tests: a patch laid over each candidate after its type check" },
      "must-pass": { value: "NAME", multiple: true, help: "A test, or FILE::NAME, that has to pass; repeatable" },
      affected: { help: "Run only the test files that a candidate can reach" },
      workers: { value: "N", help: "Test this many candidates at once (default: 1)" },
      ...project,
      ...checker,
      ...compilerOptions,
      "output-lines": { value: "N", help: "The lines of a gate's output to keep (default: 80)" },
      "output-bytes": { value: "BYTES", help: "The bytes of a gate's output to keep (default: 64 KiB)" },
      ...fileLimit,
    },
  },
  apply: {
    about: "Write one candidate, on top of its parents, to the disk: whole or not at all",
    flags: {
      project: project.project,
      workspace: project.workspace,
      ...checker,
      typescript: project.typescript,
      candidates: candidates.candidates,
      patch: candidates.patch,
      id: { value: "ID", help: "The candidate to write (default: the only one)" },
      json: { help: "Print JSON" },
      "max-request-bytes": candidates["max-request-bytes"],
      ...fileLimit,
    },
  },
  serve: {
    about: "Serve the HTTP API on loopback",
    flags: {
      port: { value: "PORT", help: "0 takes a free one (default: 4117)" },
      host: { value: "HOST", help: "A loopback address (default: 127.0.0.1)" },
      ...service,
      "max-queue": { value: "N", help: "The most requests at once (default: 256)" },
    },
  },
  mcp: {
    about: "Serve the tools check, verify and refresh over MCP on stdio",
    flags: {
      ...service,
      workers: { value: "N", help: "The number of checker processes (default: 1)" },
      text: { help: "Answer with compact text alone, and no structured content" },
    },
  },
  hook: {
    about: "Answer one hook event of a coding agent, given on stdin",
    choices: AGENTS,
    flags: {
      ...project,
      ...checker,
      "forbid-suppressions": { help: "Treat a new suppression as an error" },
      "max-blocks": { value: "N", help: "How often in a row the end of a turn is blocked (default: 3)" },
      timeout: { value: "MS", help: "The time for the whole hook (default: 280000)" },
    },
  },
  init: {
    about: "Add the hooks and the MCP server to a coding agent's project settings",
    choices: AGENTS,
    flags: {
      cwd: { value: "DIR", short: "C", help: "The project's folder (default: this one)" },
      remove: { help: "Take them out again" },
      "dry-run": { help: "Show what would change, and write nothing" },
    },
  },
  doctor: {
    about: "Show the projects, compilers and hooks that are found, what cannot be checked, and how to mend each fault",
    flags: {
      ...project,
      ...checker,
      json: { help: "Print JSON" },
      timeout: { value: "MS", help: "The time for loading one project (default: as for check)" },
    },
  },
  refresh: {
    about: "Take the disk as the baseline of the agents' tasks in this workspace",
    flags: {
      cwd: { value: "DIR", short: "C", help: "A folder of the workspace (default: this one)" },
      ...checker,
      typescript: project.typescript,
      "cache-dir": project["cache-dir"],
      "no-cache": project["no-cache"],
    },
  },
  daemon: {
    about: "Show or stop the project's background session",
    choices: ["status", "stop"],
    flags: { project: project.project, workspace: project.workspace, json: { help: "Print JSON" } },
  },
} as const satisfies Record<string, Command>;

export type FlagsOf<Name extends keyof typeof COMMANDS> = Values<(typeof COMMANDS)[Name]["flags"]>;
