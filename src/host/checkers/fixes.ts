// TypeScript's own code fixes, from a language service that starts at the first request. They are only suggestions:
// the engine re-checks each with the project's compiler.
import path from "node:path";
import type * as ts from "typescript";
import type { Files } from "../addon.js";
import { messageOf } from "../errors.js";
import type { FixRequest, Suggestions } from "../generated/engine.js";
import { fileHost, parseConfig } from "./javascript-host.js";
import type { Components, Resolver, Vue } from "./vue.js";

export class FixProvider {
  private service: { project: string; language: ts.LanguageService } | undefined;
  private parsed: ts.ParsedCommandLine | undefined;
  private components: Components | undefined;
  private version = "";

  constructor(
    private readonly load: () => typeof ts,
    private readonly files: Files,
    private readonly vue?: Vue,
  ) {}

  suggest({ config: project, snapshot, file, code, start, length }: FixRequest): Suggestions {
    try {
      const api = this.load();
      const version = `${project} ${snapshot}`;
      if (version !== this.version) {
        this.parsed = this.vue ? this.vue.parseConfig(project) : parseConfig(api, this.files, project);
        this.components = this.vue?.componentsOf(project, this.parsed?.options ?? {});
      }
      this.version = version;
      const format = api.getDefaultFormatCodeSettings("\n");
      const found = this.language(api, project).getCodeFixesAtPosition(file, start, start + length, [code], format, {});
      const fixes = found.map(({ fixName, description, changes }) => ({
        name: fixName,
        description,
        changes: changes.flatMap(({ fileName, textChanges }) =>
          textChanges.map(({ span, newText }) => ({ file: fileName, ...span, newText })),
        ),
      }));
      return { fixes, failure: null };
    } catch (error) {
      this.close();
      return { fixes: [], failure: messageOf(error).split("\n")[0] ?? "" };
    }
  }

  private language(api: typeof ts, project: string): ts.LanguageService {
    if (this.service?.project === project) return this.service.language;
    this.service?.language.dispose();
    const { files } = this;
    const host = {
      ...fileHost(api, files, path.posix.dirname(project)),
      getProjectVersion: () => this.version,
      getCompilationSettings: () => this.parsed?.options ?? {},
      getProjectReferences: () => this.parsed?.projectReferences,
      getScriptFileNames: () => this.parsed?.fileNames ?? [],
      getScriptVersion: (file: string) => files.version(file),
      getScriptSnapshot: (file: string) => {
        const text = this.components?.codeOf(file)?.text ?? files.readFile(file);
        return text === null ? undefined : api.ScriptSnapshot.fromString(text);
      },
      // Zero leaves it to the file's extension.
      getScriptKind: (file: string) => this.components?.codeOf(file)?.scriptKind ?? 0,
      resolveModuleNameLiterals:
        this.vue && ((...request: Parameters<Resolver>) => this.resolveWithComponents(project, request)),
      useSourceOfProjectReferenceRedirect: () => true,
      hasInvalidatedResolutions: () => true,
    };
    this.service = { project, language: api.createLanguageService(host) };
    return this.service.language;
  }

  private resolveWithComponents(project: string, request: Parameters<Resolver>): ReturnType<Resolver> {
    const [, , , options] = request;
    return this.components?.resolver(path.posix.dirname(project), options)(...request) ?? [];
  }

  close(): void {
    this.service = undefined;
    this.version = "";
  }
}
