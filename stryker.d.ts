/** The `veredicto` section of Stryker's configuration. */
export interface StrykerCheckerOptions {
  /** A tsconfig, or its folder. Default: Stryker's `tsconfigFile`. */
  project?: string;
  /** The folder of the `typescript` package that judges. Default: the project's own. */
  typescript?: string;
  /** Options that override the project's, on top of those that allow unused and unreachable code. */
  compilerOptions?: Record<string, unknown>;
}

/** Read by Stryker, once `veredicto/stryker` is among its `plugins`. */
export const strykerPlugins: readonly object[];
export const strykerValidationSchema: object;
