//! Whether one set of compiler options checks less than another.

use serde_json::{Map, Value};

type Options = Map<String, Value>;

/// On by default under `strict`.
const STRICT: &[&str] = &[
    "alwaysStrict",
    "noImplicitAny",
    "noImplicitThis",
    "strictBindCallApply",
    "strictBuiltinIteratorReturn",
    "strictFunctionTypes",
    "strictNullChecks",
    "strictPropertyInitialization",
    "useUnknownInCatchVariables",
];

const CHECKS: &[&str] = &[
    "checkJs",
    "erasableSyntaxOnly",
    "exactOptionalPropertyTypes",
    "isolatedDeclarations",
    "noFallthroughCasesInSwitch",
    "noImplicitOverride",
    "noImplicitReturns",
    "noPropertyAccessFromIndexSignature",
    "noUncheckedIndexedAccess",
    "noUnusedLocals",
    "noUnusedParameters",
    "verbatimModuleSyntax",
];

const WAIVERS: &[&str] = &[
    "allowUmdGlobalAccess",
    "noCheck",
    "noImplicitUseStrict",
    "noStrictGenericChecks",
    "skipDefaultLibCheck",
    "skipLibCheck",
    "suppressExcessPropertyErrors",
    "suppressImplicitAnyIndexErrors",
];

/// Where a listing's options have those of Vue.
pub const VUE_OPTIONS: &str = "vueCompilerOptions";

const VUE_CHECKS: &[&str] = &[
    "checkRequiredFallthroughAttributes",
    "checkUnknownComponents",
    "checkUnknownDirectives",
    "checkUnknownEvents",
    "checkUnknownProps",
    "strictCssModules",
    "strictTemplates",
    "strictVModel",
];

/// Those that `in_force` reads one by one.
const OTHERS: &[&str] = &[
    "allowUnreachableCode",
    "allowUnusedLabels",
    "declaration",
    "forceConsistentCasingInFileNames",
    "isolatedModules",
    "noUncheckedSideEffectImports",
    "strict",
];

/// The options that say how strictly code is checked, and not which files are read or where an import leads.
pub fn strictness_options() -> impl Iterator<Item = &'static str> {
    [STRICT, CHECKS, WAIVERS, OTHERS].into_iter().flatten().copied()
}

/// Each check, and whether it is in force.
fn in_force(options: &Options, major: u32) -> Vec<bool> {
    let flag = |name: &str| options.get(name).and_then(Value::as_bool);
    let on = |name: &str| flag(name) == Some(true);
    let strict = flag("strict").unwrap_or(major >= 6);
    let mut checks: Vec<bool> = STRICT.iter().map(|name| flag(name).unwrap_or(strict)).collect();
    checks.extend(CHECKS.iter().map(|name| on(name)));
    checks.extend(WAIVERS.iter().map(|name| !on(name)));
    let vue_has = |name: &str| options.get(VUE_OPTIONS).is_some_and(|vue| vue[name] == true);
    checks.extend(VUE_CHECKS.iter().map(|name| vue_has(name)));
    checks.extend([
        !vue_has("skipTemplateCodegen"),
        flag("allowUnreachableCode") == Some(false),
        flag("allowUnusedLabels") == Some(false),
        flag("forceConsistentCasingInFileNames").unwrap_or(true),
        flag("noUncheckedSideEffectImports").unwrap_or(major >= 6),
        on("isolatedModules") || on("verbatimModuleSyntax"),
        on("declaration") || on("composite"),
        !options.contains_key("ignoreDeprecations"),
    ]);
    checks
}

/// `major` is the compiler's, whose defaults count.
pub fn loosens(before: &Options, after: &Options, major: u32) -> bool {
    in_force(before, major).into_iter().zip(in_force(after, major)).any(|(was, is)| was && !is)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    #[test]
    fn effective_options_count() {
        let loosens = |before: super::Value, after: super::Value, major| {
            super::loosens(before.as_object().unwrap(), after.as_object().unwrap(), major)
        };
        assert!(loosens(json!({ "strict": true }), json!({}), 5));
        assert!(!loosens(json!({ "strict": true }), json!({}), 6));
        assert!(loosens(json!({ "strict": true }), json!({ "strict": true, "noImplicitAny": false }), 7));
        assert!(!loosens(json!({ "strict": false, "noImplicitAny": true }), json!({ "strict": true }), 5));
        assert!(loosens(json!({}), json!({ "skipLibCheck": true }), 5));
    }
}
