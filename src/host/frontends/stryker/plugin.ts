// `veredicto/stryker`. Stryker's helpers for declaring a plugin return plain objects, so none of its packages is needed.
import { type Logger, MutantChecker, type StrykerOptions } from "./checker.js";

const factory = Object.assign((options: StrykerOptions, log: Logger) => new MutantChecker(options, log), {
  inject: ["options", "logger"],
});

export const strykerPlugins = [{ kind: "Checker", name: "veredicto", factory }];

export const strykerValidationSchema = {
  $schema: "http://json-schema.org/draft-07/schema",
  properties: {
    veredicto: {
      description: "The options of veredicto's checker.",
      type: "object",
      additionalProperties: false,
      properties: {
        project: { description: "A tsconfig, or its folder. Default: tsconfigFile.", type: "string" },
        typescript: { description: "The folder of the typescript package that judges.", type: "string" },
        compilerOptions: { description: "Options that override the project's.", type: "object" },
      },
    },
  },
};
